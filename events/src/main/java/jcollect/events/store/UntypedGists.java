package jcollect.events.store;

import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;

/**
 * Gives an outcome to a remark from a profile that holds only the words of its gist. The words here
 * are those that such profiles were written with, and must not follow later changes of wording.
 */
final class UntypedGists {
  private UntypedGists() {}

  static Gist parse(String words) {
    if (words.isEmpty()) {
      return Gist.NONE;
    } else if (words.equals("vectorised")) {
      return Gist.of(Outcome.VECTORISED);
    } else if (words.startsWith("vectorised, ")) {
      return Gist.of(Outcome.VECTORISED, words.substring("vectorised, ".length()));
    } else if (words.equals("unrolled completely")) {
      return Gist.of(Outcome.UNROLLED_COMPLETELY);
    } else if (words.startsWith("inlined ")) {
      return new Gist(Outcome.INLINED, words.substring("inlined ".length()), "");
    }
    int colon = words.indexOf(": ");
    String opening = colon < 0 ? words : words.substring(0, colon);
    String reason = colon < 0 ? "" : words.substring(colon + 2);
    if (opening.startsWith("not inlined ")) {
      return new Gist(Outcome.NOT_INLINED, opening.substring("not inlined ".length()), reason);
    }
    return switch (opening) {
      case "versioned" -> Gist.of(Outcome.VERSIONED, reason);
      case "not vectorised" -> Gist.of(Outcome.NOT_VECTORISED, reason);
      case "not parallel" -> Gist.of(Outcome.NOT_PARALLEL, reason);
      case "not offloaded" -> Gist.of(Outcome.NOT_OFFLOADED, reason);
      case "not interchanged" -> Gist.of(Outcome.NOT_INTERCHANGED, reason);
      case "not unrolled" -> Gist.of(Outcome.NOT_UNROLLED, reason);
      default -> Gist.of(Outcome.OTHER, words);
    };
  }
}
