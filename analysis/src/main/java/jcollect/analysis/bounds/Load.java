package jcollect.analysis.bounds;

import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import jcollect.analysis.code.Mix;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.MissCosts;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Roofs;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.Speeds;

/**
 * The work of one row of a profile, set against its machine's limits. Times are seconds, summed
 * over threads, and what is unknown is NaN.
 *
 * @param threads how many shared the work
 */
public record Load(Meter meter, Counts counts, Mix mix, double threads) {
  private static final double QUICKEST_LOAD_CYCLES = 3;
  private static final double UNSEEN_MISS_RATE = 0.02;

  /** By the figure that reports go by. */
  public double time() {
    return meter.seconds(counts);
  }

  /** The same, where it is known well enough to give a rate. */
  double firmTime() {
    return meter.isCoarse(counts) ? Double.NaN : time();
  }

  /** An event's or a metric's value. */
  public double figure(String name) {
    return meter.figure(counts, name);
  }

  public double flops() {
    return figure("FP_OPS");
  }

  /** That went over the link from a level of {@link Speeds#LEVELS}; from L1D, to the registers. */
  public double bytes(int level) {
    return level == 0 ? mix.readBytes() + mix.writtenBytes() : meter.costs().bytes(counts, level);
  }

  /** The least that they take. */
  public double linkTime(int level) {
    if (meter.costs().roofs().isEmpty()) {
      return Double.NaN;
    }
    Speeds.Level first = meter.costs().speeds().levels().get(0);
    return level == 0
        ? 1e-9 * Math.max(mix.readBytes() / first.read(), mix.writtenBytes() / first.update())
        : meter.costs().linkSeconds(counts, level, threads);
  }

  /** Operations a second of one core, in this code's precision. */
  public double peak() {
    return meter
        .costs()
        .roofs()
        .map(roofs -> 1e9 * roofs.gigaflops() * (mix.isSingle() ? 2 : 1))
        .orElse(Double.NaN);
  }

  /** How many of its numbers the widest vector holds. */
  public double lanes() {
    return meter.costs().roofs().map(Roofs::vectorBits).orElse(Double.SIZE)
        / (double) (mix.isSingle() ? Float.SIZE : Double.SIZE);
  }

  /** The share of its time that the model puts down to misses. */
  public double stalledShare() {
    return Math.max(0, 1 - figure(Measure.MODEL_CORE_TIME) / figure(Measure.MODEL_TIME));
  }

  /** What it would take at least if no miss cost anything, and all its work filled vectors. */
  public double leastTime() {
    Speeds speeds = meter.costs().speeds();
    double chase =
        mix.turn()
            .filter(Mix.Turn::chasesPointers)
            .map(turn -> 1e-9 * turn.count() * QUICKEST_LOAD_CYCLES / speeds.gigahertz())
            .orElse(0.0);
    double widest =
        meter
            .costs()
            .roofs()
            .map(roofs -> roofs.width() * roofs.vectorBits() / (double) Byte.SIZE)
            .orElse(Double.NaN);
    double issue = 1e-9 * figure("INST_RETIRED") / widest / speeds.gigahertz();
    double work =
        DoubleStream.of(flops() / peak(), linkTime(0), chase)
            .filter(Double::isFinite)
            .max()
            .orElse(0);
    return Double.isNaN(flops()) && Double.isNaN(mix.readBytes())
        ? Double.NaN
        : Math.max(work, MissCosts.orNone(issue));
  }

  /** The factor by which it could at best be faster. */
  public double headroom() {
    return leastTime() > 0 ? Math.max(1, firmTime() / leastTime()) : Double.NaN;
  }

  /** Whether much of it ran only between windows, so that its misses are not known. */
  private boolean isUnseen() {
    Dataset data = meter.data();
    OptionalInt misses = data.hasEstimates() ? data.findMeasure("L1D_MISSES") : OptionalInt.empty();
    return misses.isPresent()
        && data.deviation(counts, misses.getAsInt(), SampleBatch.UNSEEN)
            > Math.max(figure("L1D_MISSES"), UNSEEN_MISS_RATE * figure("L1D_REFS"));
  }

  public Bound bound() {
    if (isUnseen()) {
      return Bound.of(
          Bound.Kind.UNKNOWN,
          "",
          "It ran between the simulator's windows, so its misses are not known. -engine simulate"
              + " has them.");
    }
    if (meter.isCoarse(counts)) {
      return Bound.of(
          Bound.Kind.UNKNOWN,
          "",
          "Its time rests on under "
              + Meter.FEWEST_SAMPLES
              + " samples. A longer run of jcollect -dcache -time would tell.");
    }
    return Double.isFinite(stalledShare()) && time() > 0 && meter.costs().roofs().isPresent()
        ? new ByModel(this).bound()
        : new ByCounters(this).bound();
  }
}
