package jcollect.analysis.bounds;

import jcollect.analysis.code.Mix;
import jcollect.analysis.query.MissCosts;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Speeds;

/** Finds a bound where the simulator has told apart what misses cost, and which were prefetched. */
record ByModel(Load load) {
  static final double NEAR_A_ROOF = 0.65;

  /** Of the time, what misses must take to be the bound. */
  private static final double STALLED = 0.4;

  private static final double NEGLIGIBLE = 0.02;

  /** Beyond this ratio of the clock to the model, the model does not explain the code. */
  private static final double MOST_DISAGREEMENT = 3;

  Bound bound() {
    Sentences sentences = new Sentences(load);
    Waits waits = new Waits(load);
    double modelled = load.figure(Measure.MODEL_TIME);
    if (waits.sharing() >= STALLED / 2 * Math.min(modelled, load.time())) {
      return Bound.of(
          Bound.Kind.SHARING,
          "L1D",
          Sentences.count(load.figure("SHARING_MISSES"))
              + " of its accesses missed because another thread had written to their line.");
    }
    int busiest = busiestLink();
    if (busiest > 0
        && load.linkTime(busiest) >= NEAR_A_ROOF * load.time()
        && !waits.isMostlyExposed(busiest)
        && waits.walks() < load.linkTime(busiest)) {
      return sentences.bandwidth(busiest);
    }
    boolean disagrees = load.time() > MOST_DISAGREEMENT * modelled;
    if (disagrees && waits.atWorst() < NEGLIGIBLE * load.time()) {
      return new InCoreBound(load).bound("It has too few misses to matter.");
    }
    if (load.stalledShare() >= STALLED && sentences.peak().isEmpty()) {
      return waits.isKnown() ? ofStall(waits, busiest) : new ByCounters(load).unknown();
    }
    if (load.linkTime(0) >= NEAR_A_ROOF * load.time() && sentences.peak().isEmpty()) {
      return sentences.bandwidth(0);
    }
    if (disagrees && waits.atWorst() > STALLED * load.time()) {
      return Bound.of(
          Bound.Kind.UNKNOWN,
          "",
          "The model explains only "
              + Sentences.percent(modelled / load.time())
              + " of its time. With counters, jcollect -topdown would tell.");
    }
    return new InCoreBound(load)
        .bound(
            "Misses take " + Sentences.percent(load.stalledShare()) + " of its time in the model.");
  }

  /** The link beyond L1D that needs the most time, or 0. An outer one wins a near tie. */
  private int busiestLink() {
    int busiest = 0;
    for (int level = 1; level <= MissCosts.MEMORY; level++) {
      if (load.linkTime(level) > (busiest == 0 ? 0 : 0.9 * load.linkTime(busiest))) {
        busiest = level;
      }
    }
    return busiest;
  }

  private Bound ofStall(Waits waits, int busiest) {
    int slowest = waits.slowestLevel();
    double transfer = busiest == 0 || waits.isMostlyExposed(busiest) ? 0 : load.linkTime(busiest);
    String share =
        " Misses take " + Sentences.percent(load.stalledShare()) + " of its time in the model.";
    if (transfer > Math.max(waits.latency(slowest), waits.walks())) {
      return new Sentences(load).bandwidth(busiest);
    } else if (waits.walks() > waits.latency(slowest)) {
      return Bound.of(
          Bound.Kind.LATENCY,
          "DTLB",
          Sentences.count(load.figure("DTLB_MISSES"))
              + " of its accesses needed a walk of the page table."
              + share);
    }
    String overlap =
        load.mix().turn().filter(Mix.Turn::chasesPointers).isPresent()
            ? "each needing the one before"
            : waits.overlap() < 1.5
                ? "about one at a time"
                : "about " + Math.round(waits.overlap()) + " at a time";
    return Bound.of(
        Bound.Kind.LATENCY,
        Speeds.LEVELS.get(slowest),
        "It waits for "
            + Sentences.count(waits.lines(slowest))
            + " lines from "
            + Speeds.LEVELS.get(slowest)
            + " that nothing prefetched, "
            + overlap
            + "."
            + share);
  }
}
