package jcollect.analysis.source;

import java.util.List;
import java.util.StringJoiner;
import jcollect.events.profile.Gist;
import org.jspecify.annotations.Nullable;

/**
 * One part of what the remarks on a loop or line come to.
 *
 * @param gist the remark that it stands for; of a loop with both verdicts, the refusal
 * @param opening its first words, which {@code rest} follows directly
 */
public record Phrase(Role role, Gist gist, String opening, String rest) {
  /** What a phrase says about vectorisation. */
  public enum Role {
    VECTORISED,
    /** Some versions or copies of the loop were vectorised, and others were not. */
    PARTLY_VECTORISED,
    NOT_VECTORISED,
    /** Only what the loop left over was vectorised. */
    REMAINDER_VECTORISED,
    /** The loop has versions that are chosen among when it runs. */
    VERSIONED,
    /** The verdict is that of another loop, which the phrase points to. */
    ELSEWHERE,
    /** It is about something else. */
    OTHER
  }

  static Phrase of(Role role, String text) {
    return new Phrase(role, Gist.NONE, text, "");
  }

  static Phrase of(Gist gist) {
    return new Phrase(Role.OTHER, gist, gist.text(), "");
  }

  public static String joined(List<Phrase> phrases) {
    StringJoiner all = new StringJoiner("; ");
    for (Phrase phrase : phrases) {
      all.add(phrase.text());
    }
    return all.toString();
  }

  public String text() {
    return opening + rest;
  }

  /** Whether it says that some optimisation was not made. */
  public boolean isRefusal() {
    return gist.outcome().isRefusal();
  }

  /** Whether it says that some or all of the loop was vectorised. */
  public boolean isSuccess() {
    return role == Role.VECTORISED || role == Role.PARTLY_VECTORISED;
  }

  /** Whether it says if the loop was vectorised. */
  public boolean isVerdict() {
    return isSuccess() || role == Role.NOT_VECTORISED || role == Role.REMAINDER_VECTORISED;
  }

  /** Phrases that read alike are the same, whichever remarks they came from. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Phrase that && opening.equals(that.opening) && rest.equals(that.rest);
  }

  @Override
  public int hashCode() {
    return 31 * opening.hashCode() + rest.hashCode();
  }
}
