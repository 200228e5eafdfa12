package jcollect.analysis.advice;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import jcollect.analysis.bounds.Load;
import jcollect.analysis.bounds.Waits;
import jcollect.analysis.nest.Nest;
import jcollect.analysis.nest.Orders;
import jcollect.analysis.query.MissCosts;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Speeds;

/** The most seconds that a change to a loop could save; NaN if the profile has no model of time. */
record Gains(HotLoop loop) {
  /** Of a chain of floating-point sums: an addition's latency on Intel's processors. */
  private static final double CYCLES_A_LINK = 4;

  private Load load() {
    return loop.load();
  }

  double stalled() {
    return new Waits(load()).stalled();
  }

  double of(Finding finding) {
    Level level = finding.level();
    long misses = finding.walks().stream().mapToLong(walk -> level.misses(walk.counts())).sum();
    double avoided = Math.min(1, (double) finding.weight() / (double) Math.max(1, misses));
    return switch (finding.remedy()) {
      case SEPARATE, PRIVATISE ->
          Math.max(stalled(), loop.time() - load().figure(Measure.MODEL_CORE_TIME));
      case INTERCHANGE -> ofInterchange(finding.walks());
      // Putting them in order costs something too.
      case REORDER -> ofWalks(finding.walks(), avoided / 2);
      default -> {
        // A line that is used up at once is fetched once, at all levels.
        boolean usesUp =
            finding.cause() == Cause.STRIDE
                || (finding.cause() == Cause.CONFLICT && finding.remedy() == Finding.Remedy.TILE);
        yield ofWalks(finding.walks(), usesUp ? avoided : avoided * dearerShare(level));
      }
    };
  }

  /** The new innermost loop may be vectorised, or may be a chain that the old one was not. */
  private double ofInterchange(List<Walk> walks) {
    double saved = ofWalks(walks, 1);
    double least = load().leastTime();
    OptionalInt order =
        loop.betterOrder().isPresent()
            ? loop.betterOrder()
            : loop.source().map(Nest::alongRows).orElse(OptionalInt.empty());
    if (order.isPresent()) {
      int depth = order.getAsInt();
      Orders orders = new Orders(loop.source().orElseThrow());
      saved += orders.vectorises(depth) && load().mix().vectorBits() == 0 ? inCore() : 0;
      if (orders.chains(depth) && load().mix().hasArithmetic()) {
        double turns = turns();
        least =
            Math.max(
                least, 1e-9 * turns * CYCLES_A_LINK / load().meter().costs().speeds().gigahertz());
      }
    }
    return Math.min(saved, loop.time() - least);
  }

  /** Each stores its sum, unless that is kept in a register, and takes two operations at least. */
  private double turns() {
    double stored =
        loop.walks.stream()
            .filter(Walk::writes)
            .mapToDouble(
                walk -> (double) walk.references() * walk.widthBytes() / walk.elementBytes())
            .sum();
    double most = Math.min(load().flops() / 2, (double) loop.references());
    return stored > 0 ? Math.min(stored, most) : most;
  }

  /** If a part of what some walks cost were gone. */
  double ofWalks(List<Walk> walks, double part) {
    double theirs =
        walks.stream()
            .mapToDouble(walk -> load().meter().costs().event(walk.counts(), Measure.MODEL_TIME))
            .sum();
    return Math.min(stalled(), part * loop.time() * theirs / load().figure(Measure.MODEL_TIME));
  }

  /** A line that no longer misses a level must still come from it. */
  private double dearerShare(Level level) {
    List<Speeds.Level> speeds = load().meter().costs().speeds().levels();
    Speeds.Level own = speeds.get(level.index());
    Speeds.Level next = speeds.get(level.index() + 1);
    return 1 - Math.min(next.read() / own.read(), own.latencyNanos() / next.latencyNanos());
  }

  private double inCore() {
    return (loop.time() - stalled()) * (1 - 1 / load().lanes());
  }

  /** Its traffic stays as it is. */
  double ofVectorising() {
    double traffic =
        IntStream.rangeClosed(1, MissCosts.MEMORY)
            .mapToDouble(level -> MissCosts.orNone(load().linkTime(level)))
            .max()
            .orElse(0);
    return Math.min(inCore(), loop.time() - traffic);
  }
}
