package jcollect.analysis.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import jcollect.events.base.UserError;

/** Percentages as users write them. */
public final class Percent {
  private Percent() {}

  /** Gives a fraction. A decimal comma is taken, unless it could be a separator of thousands. */
  public static double parse(String text, String problem) {
    String number = text.strip().replaceFirst("[\\s\\u00a0\\u202f]*%$", "").replace('\u2212', '-');
    if (number.matches("[-+]?[1-9][0-9]{0,2},[0-9]{3}")) {
      throw new UserError(
          problem,
          "its comma may mark decimals or thousands",
          "write " + number.replace(',', '.') + " or " + number.replace(",", ""));
    }
    if (!number.matches("[-+]?[0-9]{0,9}[.,]?[0-9]{1,9}")) {
      throw new UserError(
          problem, "'" + text + "' is not a percentage", "write, say, 5, 2.5 or 5%");
    }
    return Double.parseDouble(number.replace(',', '.')) / 100;
  }

  /** With as many digits as it has: 2.5%. */
  static String format(double fraction) {
    return BigDecimal.valueOf(100 * fraction)
            .round(new MathContext(10))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }
}
