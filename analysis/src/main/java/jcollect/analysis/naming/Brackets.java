package jcollect.analysis.naming;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Cuts a statement at its brackets, of any kind. */
public final class Brackets {
  private Brackets() {}

  /**
   * The parts of a list, at its separators outside any brackets. It ends at an unmatched closer.
   */
  public static List<String> split(String list, char separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    int at = 0;
    for (; at < list.length() && depth >= 0; at++) {
      depth += change(list.charAt(at));
      if (list.charAt(at) == separator && depth == 0) {
        parts.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    parts.add(list.substring(start, depth < 0 ? at - 1 : at).strip());
    return parts;
  }

  /** The place after the bracket that closes the one at {@code open}; or else the text's end. */
  public static int after(String text, int open) {
    int at = open;
    int depth = 0;
    do {
      depth += change(text.charAt(at++));
    } while (depth > 0 && at < text.length());
    return at;
  }

  public static boolean areBalanced(String text) {
    return Stream.of("()", "[]", "{}")
        .allMatch(
            pair ->
                text.chars().filter(c -> pair.indexOf(c) >= 0).map(c -> change((char) c)).sum()
                    == 0);
  }

  private static int change(char c) {
    return "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
  }
}
