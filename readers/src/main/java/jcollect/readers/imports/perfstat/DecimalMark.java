package jcollect.readers.imports.perfstat;

import java.math.BigDecimal;
import java.util.Optional;

/** The two ways in which locales write a number. */
enum DecimalMark {
  POINT('.', ","),
  COMMA(',', ".");

  private static final int MAX_LENGTH = 40;

  private final char mark;
  private final String form;

  DecimalMark(char mark, String other) {
    this.mark = mark;
    // Groups are of three digits; in India, of two before the last.
    form =
        "(?:\\d+|[1-9]\\d{0,2}(?:[ '_"
            + other
            + "]\\d{2,4})*[ '_"
            + other
            + "]\\d{3})(?:["
            + mark
            + "]\\d+)?";
  }

  /** Empty if no locale with this mark writes a number so. */
  Optional<BigDecimal> read(String text) {
    if (text.length() > MAX_LENGTH || !text.matches(form)) {
      return Optional.empty();
    }
    return Optional.of(
        new BigDecimal(text.replaceAll("[^\\d" + mark + "]", "").replace(mark, '.')));
  }

  /** Of a number that perf never groups, such as a percentage or seconds. */
  static Optional<DecimalMark> in(String ungrouped) {
    return ungrouped.contains(",")
        ? Optional.of(COMMA)
        : ungrouped.contains(".") ? Optional.of(POINT) : Optional.empty();
  }
}
