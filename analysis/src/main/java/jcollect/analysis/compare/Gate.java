package jcollect.analysis.compare;

import jcollect.events.base.UserError;

/**
 * What {@code -fail-over MEASURE=PERCENT} says.
 *
 * @param limit the fraction by which the measure may rise; or, if negative, fall
 */
public record Gate(String measure, double limit) {
  public static Gate parse(String text) {
    String problem = "cannot use -fail-over " + text;
    int equals = text.lastIndexOf('=');
    if (equals <= 0) {
      throw new UserError(
          problem, "it needs a measure and a percentage", "write, say: -fail-over LLC_MISSES=5");
    }
    double limit = Percent.parse(text.substring(equals + 1), problem);
    if (limit <= -1) {
      throw new UserError(problem, "nothing falls by more than 100%", "give a limit above -100");
    }
    return new Gate(text.substring(0, equals).strip(), limit);
  }
}
