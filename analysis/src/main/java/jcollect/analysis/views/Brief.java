package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Diagnostic;

/**
 * A part of jcollect's closing summary. Its components are printed in their order.
 *
 * @param caveats of which notes are left out
 * @param next the words for jprof that would show more, or empty
 */
public record Brief(
    List<String> sentences, Optional<Table> table, List<Diagnostic> caveats, String next) {
  static final Brief NOTHING = saying(List.of(), "");

  static Brief saying(List<String> sentences, String next) {
    return new Brief(sentences, Optional.empty(), List.of(), next);
  }

  static Brief warning(List<Diagnostic> caveats) {
    return new Brief(List.of(), Optional.empty(), caveats, "");
  }

  /** The caveats that are more than notes. */
  public List<Diagnostic> warnings() {
    List<Diagnostic> warnings = new ArrayList<>();
    for (Diagnostic caveat : caveats) {
      if (caveat.level() != Diagnostic.Level.NOTE) {
        warnings.add(caveat);
      }
    }
    return warnings;
  }
}
