package jcollect.events.catalog;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What one event counted over one piece of known work, against what it should have.
 *
 * @param difference measured less expected, as a fraction of expected (of the steps, if that is 0)
 * @param detail the work, or why the event is unavailable
 * @param sampling how the sampling of that event went, if it was tried
 */
public record CountCheck(
    String event,
    String pmu,
    Verdict verdict,
    OptionalLong expected,
    OptionalLong measured,
    double difference,
    String detail,
    Optional<SampleCheck> sampling) {
  /** What can be said of a counter, worst last. */
  public enum Verdict {
    AGREES,
    /** It moves, but there is no count to hold it against. */
    COUNTS,
    /** It read 0, and rightly may have. */
    UNTESTED,
    DIFFERS,
    DEAD,
    UNAVAILABLE
  }

  public CountCheck(
      String event,
      String pmu,
      Verdict verdict,
      OptionalLong expected,
      OptionalLong measured,
      double difference,
      String detail) {
    this(event, pmu, verdict, expected, measured, difference, detail, Optional.empty());
  }

  public CountCheck with(Optional<SampleCheck> sampled) {
    return new CountCheck(event, pmu, verdict, expected, measured, difference, detail, sampled);
  }
}
