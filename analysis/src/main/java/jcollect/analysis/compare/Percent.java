package jcollect.analysis.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.verdict.Change;
import jcollect.events.base.Decimals;
import jcollect.events.base.UserError;

/** Percentages, as users write them and as reports show them. */
public final class Percent {
  private Percent() {}

  /** Gives a fraction. A decimal comma is taken, unless it could be a separator of thousands. */
  public static double parse(String text, String problem) {
    String number = text.strip().replaceFirst("[\\s\\u00a0\\u202f]*%$", "").replace('\u2212', '-');
    String unsigned = number.replaceFirst("^[-+]", "");
    if (Decimals.isAmbiguous(unsigned)) {
      throw new UserError(
          problem,
          "its comma may mark decimals or thousands",
          "write " + number.replace(',', '.') + " or " + number.replace(",", ""));
    }
    if (Decimals.parse(unsigned).isEmpty()) {
      throw new UserError(
          problem, "'" + text + "' is not a percentage", "write, say, 5, 2.5 or 5%");
    }
    return Decimals.value(number) / 100;
  }

  /** With as many digits as it has: 2.5%. */
  static String format(double fraction) {
    return BigDecimal.valueOf(100 * fraction)
            .round(new MathContext(10))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  /** Such as "-35.2%"; empty if it is unknown. */
  static String change(Change change) {
    return change.before() == 0 && change.difference() > 0
        ? "from 0"
        : Numbers.signedPercent(change.fraction());
  }

  /** Such as "-41.0% to -30.1%"; empty if there is none, or no error. */
  static String interval(Change change) {
    return Double.isNaN(change.low())
            || Double.isNaN(change.high())
            || (change.low() == change.high() && !change.restsOn(Change.Evidence.REPEATS))
        ? ""
        : Numbers.signedPercent(change.low()) + " to " + Numbers.signedPercent(change.high());
  }
}
