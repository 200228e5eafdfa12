package jcollect.events.catalog;

/**
 * One event, sampled over known work just as a recording would open it.
 *
 * @param weight the events that the samples stand for
 * @param counted what the same counter read meanwhile
 * @param inPlace how many samples name an instruction of the work
 */
public record SampleCheck(
    Verdict verdict, int precision, long samples, long weight, long counted, long inPlace) {
  /** The first that applies. */
  public enum Verdict {
    NO_SAMPLES,
    WRONG_WEIGHT,
    WRONG_PLACE,
    AGREES
  }
}
