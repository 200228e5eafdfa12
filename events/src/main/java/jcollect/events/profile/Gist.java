package jcollect.events.profile;

import java.util.Arrays;
import java.util.Optional;

/**
 * What a remark means, in terms that are the same for every compiler. Code decides by the outcome;
 * the {@link #text} is only for showing.
 *
 * @param callee the routine that was or was not inlined, or empty
 * @param detail the reason for a refusal, the width of the vectors, or all the words of {@link
 *     Outcome#OTHER}; or empty
 */
public record Gist(Outcome outcome, String callee, String detail) {
  /** Of a remark that decides nothing. */
  public static final Gist NONE = of(Outcome.NONE);

  /** What became of the code. Profiles store these names. */
  public enum Outcome {
    NONE("", "", false),
    VECTORISED("vectorised", ", ", false),
    /** The loop has several versions, one of which is chosen when it runs. */
    VERSIONED("versioned", ": ", false),
    UNROLLED_COMPLETELY("unrolled completely", "", false),
    INLINED("inlined", "", false),
    NOT_VECTORISED("not vectorised", ": ", true),
    NOT_PARALLEL("not parallel", ": ", true),
    NOT_OFFLOADED("not offloaded", ": ", true),
    NOT_INTERCHANGED("not interchanged", ": ", true),
    NOT_UNROLLED("not unrolled", ": ", true),
    NOT_INLINED("not inlined", ": ", true),
    /** Anything that is shown, but that no code needs to tell apart. */
    OTHER("", "", false);

    private final String words;
    private final String separator;
    private final boolean refusal;

    Outcome(String words, String separator, boolean refusal) {
      this.words = words;
      this.separator = separator;
      this.refusal = refusal;
    }

    /** Whether it says that an optimisation was not made. */
    public boolean isRefusal() {
      return refusal;
    }
  }

  /** The reasons for a refusal that have a remedy. Profiles store these words as the detail. */
  public enum Obstacle {
    OVERLAP("arrays may overlap"),
    ROUNDING("floating-point operations would be reordered"),
    ERRNO("it has a call that may set errno");

    private final String words;

    Obstacle(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }
  }

  /** What kept the code from being vectorised, if it is one of those. */
  public Optional<Obstacle> obstacle() {
    return Arrays.stream(Obstacle.values())
        .filter(known -> outcome == Outcome.NOT_VECTORISED && known.words.equals(detail))
        .findFirst();
  }

  public static Gist of(Outcome outcome) {
    return new Gist(outcome, "", "");
  }

  public static Gist of(Outcome outcome, String detail) {
    return new Gist(outcome, "", detail);
  }

  public boolean is(Outcome wanted) {
    return outcome == wanted;
  }

  /** Whether the remark decides nothing. */
  public boolean isEmpty() {
    return outcome == Outcome.NONE;
  }

  public Gist withDetail(String newDetail) {
    return new Gist(outcome, callee, newDetail);
  }

  /** Whether both tell the same outcome of the same call, whatever their reasons or widths. */
  public boolean agreesWith(Gist other) {
    return outcome == Outcome.OTHER
        ? equals(other)
        : outcome == other.outcome && callee.equals(other.callee);
  }

  /** A few words, such as "vectorised, 4 wide" or "not inlined f: it is too large". */
  public String text() {
    String opening = callee.isEmpty() ? outcome.words : outcome.words + " " + callee;
    return detail.isEmpty() ? opening : opening + outcome.separator + detail;
  }

  @Override
  public String toString() {
    return text();
  }
}
