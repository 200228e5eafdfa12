package jcollect.analysis.bounds;

import java.util.Optional;
import jcollect.analysis.code.Mix;
import jcollect.analysis.render.Numbers;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Roofs;

/** Says what limits code that waits little for data, from its instructions. */
record InCoreBound(Load load) {
  /** For which a division holds its unit, at least. */
  private static final double DIVISION_CYCLES = 5;

  private static final double DIVISION_LATENCY = 14;
  private static final double MUCH_OF_A_TURN = 0.4;

  /** Takes a sentence on why the data is not to blame. */
  Bound bound(String why) {
    Mix mix = load.mix();
    Optional<Bound> found = new Sentences(load).peak().or(() -> mix.turn().flatMap(this::ofTurn));
    if (found.isEmpty() && mix.vectorBits() == 0 && mix.hasArithmetic()) {
      found =
          Optional.of(
              Bound.ofCore(
                  Bound.InCore.NOT_VECTORISED,
                  "its arithmetic is on one number at a time, where a vector holds "
                      + (int) load.lanes()
                      + "."));
    }
    return found
        .map(bound -> new Bound(bound.kind(), "", bound.core(), bound.evidence() + " " + why))
        .orElseGet(
            () ->
                Double.isNaN(mix.vectorBits())
                    ? Bound.of(
                        Bound.Kind.CORE,
                        "",
                        why + " What limits the core cannot be told without its instructions.")
                    : Bound.ofCore(Bound.InCore.INSTRUCTIONS, ofInstructions() + why));
  }

  private Optional<Bound> ofTurn(Mix.Turn turn) {
    double gigahertz = load.meter().costs().speeds().gigahertz();
    double issue = turn.instructions() / load.meter().costs().roofs().map(Roofs::width).orElse(4);
    double modelled = 1e9 * gigahertz * load.figure(Measure.MODEL_CORE_TIME) / turn.count();
    double cycles = Double.isNaN(modelled) ? Math.max(issue, turn.chainCycles()) : modelled;
    if (turn.calls() >= 0.5) {
      return Optional.of(
          Bound.ofCore(
              Bound.InCore.CALL,
              "each turn makes a call, which keeps it from being vectorised. The callee's time has"
                  + " a row of its own."));
    } else if (turn.divisions() > 0
        && (DIVISION_CYCLES * turn.divisions() >= MUCH_OF_A_TURN * cycles
            || (DIVISION_LATENCY * turn.divisions() >= MUCH_OF_A_TURN * cycles
                && turn.chainCycles() >= DIVISION_LATENCY))) {
      return Optional.of(
          Bound.ofCore(
              Bound.InCore.DIVISION,
              "a turn of "
                  + Math.round(turn.instructions())
                  + " instructions has "
                  + (Math.round(turn.divisions()) > 1
                      ? Math.round(turn.divisions()) + " divisions or square roots"
                      : "1 division or square root")
                  + ", for which the core has one slow unit."));
    } else if (turn.chainCycles() > Math.max(2, 1.25 * issue)
        && turn.chainCycles() >= MUCH_OF_A_TURN * cycles) {
      return Optional.of(
          Bound.ofCore(
              Bound.InCore.CHAIN,
              "each turn needs "
                  + (turn.chasesPointers()
                      ? "an address that the one before has loaded"
                      : "a result of the one before")
                  + ", which takes about "
                  + Math.round(turn.chainCycles())
                  + " cycles; its instructions alone would take "
                  + Math.max(1, Math.round(issue))
                  + "."));
    }
    return Optional.empty();
  }

  private String ofInstructions() {
    double rate =
        load.figure("INST_RETIRED")
            / load.time()
            / (1e9 * load.meter().costs().speeds().gigahertz());
    return (Double.isNaN(rate) ? "it" : "it runs " + Numbers.value(rate, "") + " a cycle, and")
        + " has no long chain, division or call in a loop"
        + (load.mix().vectorBits() > 0 ? "; its vectors have " + load.mix().width() : "")
        + ". ";
  }
}
