package jcollect.readers.remarks;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Puts a compiler's reason for giving up into words that are the same for every compiler. */
final class Reasons {
  private static final List<String[]> ROWS = Wording.rows("reasons");
  private static final int MAX_LENGTH = 80;

  /** What ends the reason proper: a second sentence, or a position or footnote in brackets. */
  private static final Pattern ASIDE = Pattern.compile("\\.(?: |$)| [\\[(<]");

  private Reasons() {}

  static String inPlainWords(String reason) {
    String lower = reason.toLowerCase(Locale.ROOT);
    for (String[] row : ROWS) {
      for (int i = 1; i < row.length; i++) {
        if (lower.contains(row[i])) {
          return row[0];
        }
      }
    }
    String sentence = ASIDE.split(lower, 2)[0].strip();
    return sentence.length() > MAX_LENGTH ? sentence.substring(0, MAX_LENGTH) + "..." : sentence;
  }
}
