package jcollect.analysis.verdict;

import java.util.Locale;
import java.util.Optional;
import jcollect.analysis.stats.Interval;

/**
 * How one quantity differs in one row. What is unknown is NaN, or absent.
 *
 * @param before the median of the earlier side's runs; likewise {@code after}
 * @param shift the 95% interval of {@code after - before}, in the quantity's own unit
 * @param p of the Mann-Whitney test, adjusted for the number of rows tested
 * @param evidence absent where the two values are not of one kind
 */
public record Change(
    double before,
    double after,
    Optional<Interval> shift,
    double p,
    Verdict verdict,
    Optional<Evidence> evidence) {

  /** What the evidence shows. {@code SAME} is a finding; {@code UNSURE} is the lack of one. */
  public enum Verdict {
    LOWER,
    HIGHER,
    SAME,
    UNSURE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    public boolean isChange() {
      return this == LOWER || this == HIGHER;
    }
  }

  /** What a verdict rests on, which decides the method. */
  public enum Evidence {
    EXACT,
    REPEATS,
    ONE_RUN;

    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public boolean restsOn(Evidence kind) {
    return evidence.equals(Optional.of(kind));
  }

  public double difference() {
    return evidence.isEmpty() ? Double.NaN : after - before;
  }

  /** As a fraction of {@code before}. */
  public double fraction() {
    return relative(difference());
  }

  public double low() {
    return shift.map(interval -> bound(interval.low())).orElse(Double.NaN);
  }

  public double high() {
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
        : difference == 0 && restsOn(Evidence.EXACT) ? 0 : Double.NaN;
  }
}
