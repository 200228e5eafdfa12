package jcollect.readers.binary.symbols;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rust's older symbols: a C++ nested name of escaped words, whose last is a hash. */
final class RustLegacy {
  private static final Pattern SYMBOL = Pattern.compile("_ZN(\\d.*)17h\\p{XDigit}{16}E(?:\\..*)?");
  private static final Pattern LENGTH = Pattern.compile("\\d{1,5}");
  private static final Pattern ESCAPE = Pattern.compile("\\$([A-Z]{1,2}|u\\p{XDigit}{1,5})\\$");
  private static final Map<String, String> SIGNS =
      Map.of("SP", "@", "BP", "*", "RF", "&", "LT", "<", "GT", ">", "LP", "(", "RP", ")", "C", ",");

  private RustLegacy() {}

  /** Null if it is no such symbol. */
  static @Nullable Routine read(String symbol) {
    Matcher whole = SYMBOL.matcher(symbol);
    if (!symbol.contains("17h") || !whole.matches()) {
      return null;
    }
    String words = whole.group(1);
    List<String> name = new ArrayList<>();
    List<String> fullName = new ArrayList<>();
    Matcher length = LENGTH.matcher(words);
    for (int at = 0; at < words.length(); ) {
      if (!length.region(at, words.length()).lookingAt()) {
        return null;
      }
      at = length.end() + Integer.parseInt(length.group());
      if (at > words.length()) {
        return null;
      }
      String word = unescape(words.substring(length.end(), at));
      if (word.startsWith("<") && word.endsWith(">")) {
        // A method goes by its type, wherever its impl block stands.
        name.clear();
        fullName.clear();
        String[] sides = sides(word.substring(1, word.length() - 1));
        name.add(sides[0]);
        fullName.add(sides[1].isEmpty() ? sides[0] : "<" + sides[0] + " as " + sides[1] + ">");
      } else {
        name.add(word.equals("{{closure}}") ? "{closure}" : word);
        fullName.add(name.get(name.size() - 1));
      }
    }
    return new Routine(String.join("::", name), String.join("::", fullName), "");
  }

  /** The type and the trait of "T as Trait", "impl Trait for T" or "impl T". */
  private static String[] sides(String text) {
    boolean isImpl = text.startsWith("impl ");
    String rest = isImpl ? text.substring("impl ".length()) : text;
    String between = isImpl ? " for " : " as ";
    for (int i = 0, depth = 0; i < rest.length(); i++) {
      depth += rest.charAt(i) == '<' ? 1 : rest.charAt(i) == '>' ? -1 : 0;
      if (depth <= 0 && rest.startsWith(between, i)) {
        String left = rest.substring(0, i);
        String right = rest.substring(i + between.length());
        return isImpl ? new String[] {right, left} : new String[] {left, right};
      }
    }
    return new String[] {rest, ""};
  }

  private static String unescape(String word) {
    String text = (word.startsWith("_$") ? word.substring(1) : word).replace("..", "::");
    return ESCAPE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1).startsWith("u")
                        ? Character.toString(Integer.parseInt(found.group(1).substring(1), 16))
                        : SIGNS.getOrDefault(found.group(1), found.group())));
  }
}
