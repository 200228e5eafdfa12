package jcollect.analysis.compare;

import java.util.Locale;
import java.util.Optional;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.stats.Interval;

/**
 * How one quantity differs in one row. What is unknown is NaN, or absent.
 *
 * @param shift the 95% interval of {@code after - before}, in the quantity's own unit
 * @param p of the Mann-Whitney test, adjusted for the number of rows tested
 * @param evidence absent where the two values are not of one kind
 */
record Change(
    double before,
    double after,
    Optional<Interval> shift,
    double p,
    Verdict verdict,
    Optional<Evidence> evidence) {

  enum Verdict {
    LOWER,
    HIGHER,
    SAME,
    UNSURE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean isChange() {
      return this == LOWER || this == HIGHER;
    }
  }

  enum Evidence {
    EXACT,
    REPEATS,
    ONE_RUN;

    String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  boolean rests(Evidence on) {
    return evidence.equals(Optional.of(on));
  }

  double difference() {
    return evidence.isEmpty() ? Double.NaN : after - before;
  }

  /** As a fraction of {@code before}. */
  double fraction() {
    return relative(difference());
  }

  double low() {
    return shift.map(interval -> bound(interval.low())).orElse(Double.NaN);
  }

  double high() {
    return shift.map(interval -> bound(interval.high())).orElse(Double.NaN);
  }

  /**
   * The interval is of a difference, which can pass the median; but nothing falls by more than all.
   */
  private double bound(double difference) {
    return relative(before > 0 && after >= 0 ? Math.max(difference, -before) : difference);
  }

  private double relative(double difference) {
    return before != 0
        ? difference / Math.abs(before) + 0.0
        : difference == 0 && rests(Evidence.EXACT) ? 0 : Double.NaN;
  }

  /** Such as "-35.2%"; empty if it is unknown. */
  String percent() {
    return before == 0 && difference() > 0 ? "from 0" : signed(fraction());
  }

  /** Such as "-41.0% to -30.1%"; empty if there is none, or no error. */
  String interval() {
    return Double.isNaN(low())
            || Double.isNaN(high())
            || (low() == high() && !rests(Evidence.REPEATS))
        ? ""
        : signed(low()) + " to " + signed(high());
  }

  static String signed(double fraction) {
    if (!Double.isFinite(fraction)) {
      return "";
    }
    return fraction == 0
        ? "0%"
        : (fraction < 0 ? "-" : "+")
            + (Math.abs(fraction) < 0.0005
                ? "0.0%"
                : Numbers.percent(Math.abs(fraction)).replace(">", ""));
  }
}
