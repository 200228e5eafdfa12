package jcollect.events.profile;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Routines' names, reduced to what different tools agree on. */
public final class RoutineName {
  /** Stands between the names of routines that share one piece of code. */
  public static final String SHARED_WITH = " | ";

  /** Stands in such a list for routines that are not known. */
  public static final String UNKNOWN_SHARER = "?";

  /** Follows their number, where the list is too long. */
  public static final String MORE_SHARERS = " more";

  private RoutineName() {}

  public static boolean isShared(String name) {
    return name.contains(SHARED_WITH);
  }

  /** Whether an item of such a list stands for routines that it does not name. */
  public static boolean isRest(String sharer) {
    return sharer.equals(UNKNOWN_SHARER) || sharer.endsWith(MORE_SHARERS);
  }

  /** The routines that a name lists: several for shared code, else itself. */
  public static List<String> sharers(String name) {
    return isShared(name) ? List.of(name.split(Pattern.quote(SHARED_WITH))) : List.of(name);
  }

  /** In lower case, with no class, module or template arguments. */
  public static String bare(String name) {
    String plain = withoutTemplateArguments(name);
    int scope = plain.lastIndexOf("::");
    return (scope < 0 ? plain : plain.substring(scope + 2)).toLowerCase(Locale.ROOT);
  }

  /** Whether two spellings differ only in how much they qualify the name. */
  public static boolean mayBeSame(String one, String other) {
    if (isShared(one) || isShared(other)) {
      return sharers(one).stream()
          .anyMatch(a -> sharers(other).stream().anyMatch(b -> mayBeSame(a, b)));
    }
    String a = "::" + withoutTemplateArguments(one).toLowerCase(Locale.ROOT);
    String b = "::" + withoutTemplateArguments(other).toLowerCase(Locale.ROOT);
    return a.endsWith(b) || b.endsWith(a);
  }

  public static String withoutTemplateArguments(String name) {
    StringBuilder bare = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      depth += c == '<' ? 1 : 0;
      if (depth == 0) {
        bare.append(c);
      }
      depth -= c == '>' && depth > 0 ? 1 : 0;
    }
    return bare.toString();
  }
}
