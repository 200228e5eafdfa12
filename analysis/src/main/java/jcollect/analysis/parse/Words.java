package jcollect.analysis.parse;

import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces names in statements. Fields, numbers and Fortran's operators are not names. */
public record Words(boolean isFortran) {
  private static final Pattern C_WORD =
      Pattern.compile(
          "'(?:\\\\.|[^'\\\\]){1,4}'|\\.?\\d[\\w.]*+|(?:\\.|->|::)\\s*+\\w++|([A-Za-z_]\\w*+)");
  private static final Pattern FORTRAN_WORD =
      Pattern.compile(
          "\\.[A-Za-z]++\\.|\\d++(?:\\.(?![A-Za-z]++\\.))?\\w*+|%\\s*+\\w++|([A-Za-z]\\w*+)");

  /** Takes the names by their keys. A sum is bracketed unless it plainly is part of a subscript. */
  public String replace(String text, Map<String, String> names, boolean hasMacros) {
    return replace(
        text,
        names,
        (name, other) -> other.matches("\\w++ [-+] \\d.*") && !standsFree(text, name, hasMacros));
  }

  /** As a preprocessor does, which adds no brackets. */
  public String substitute(String text, Map<String, String> names) {
    return replace(text, names, (name, other) -> false);
  }

  private String replace(
      String text, Map<String, String> names, BiPredicate<MatchResult, String> needsBrackets) {
    return (isFortran ? FORTRAN_WORD : C_WORD)
        .matcher(text)
        .replaceAll(
            found -> {
              String name = found.group(1);
              String other =
                  name == null ? null : names.get(isFortran ? name.toLowerCase(Locale.ROOT) : name);
              return Matcher.quoteReplacement(
                  other == null
                      ? found.group()
                      : needsBrackets.test(found, other) ? "(" + other + ")" : other);
            });
  }

  private boolean standsFree(String text, MatchResult name, boolean hasMacros) {
    String before = text.substring(0, name.start()).stripTrailing();
    String after = text.substring(name.end()).stripLeading();
    return isFortran
        ? !hasMacros && before.matches("(?s).*[(,]") && after.matches("(?s)[-+,)].*")
        : (before.endsWith("[") && after.matches("(?s)[-+\\]].*"))
            || (before.endsWith("+") && after.startsWith("]"));
  }
}
