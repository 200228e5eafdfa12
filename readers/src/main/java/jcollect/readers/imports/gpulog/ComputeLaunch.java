package jcollect.readers.imports.gpulog;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Amount;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/** One launch as Nsight Compute measured it; under {@code --print-summary}, several. */
final class ComputeLaunch {
  /** Stands in for the nanoseconds by which a launch is weighted, where they were not measured. */
  private static final long NOMINAL_NANOS = 1_000_000;

  private static final double LARGEST = 1e17;

  final SpanSite site;
  final long count;

  /** The metrics that users chose by name, beyond those of {@link ComputeMetric}. */
  final Map<Reading, Double> others = new LinkedHashMap<>();

  private final Map<ComputeMetric, Double> values = new EnumMap<>(ComputeMetric.class);
  private final LaunchShape grid;
  private final LaunchShape block;
  private double shortest = Double.NaN;
  private double longest = Double.NaN;

  /**
   * How to read one metric's numbers.
   *
   * @param scale what turns a number into nanoseconds, bytes, bytes a second or a fraction
   * @param whole whether its numbers have no fractions, unless they are means
   */
  record Reading(
      String name, @Nullable ComputeMetric metric, String unit, double scale, boolean whole) {
    /** Null for a metric that is not kept. */
    static @Nullable Reading of(String name, String unit) {
      ComputeMetric metric = ComputeMetric.of(name, unit);
      boolean sum = addsUp(name);
      boolean percent = unit.equals("%") || (metric != null && metric.amount != null);
      if (metric == null && !(name.contains("__") && (sum || percent || name.endsWith(".ratio")))) {
        return null;
      }
      String[] parts = unit.split("/", 2);
      double scale = percent ? 0.01 : NsightUnits.scale(parts[0]);
      if (metric == ComputeMetric.DRAM_RATE) {
        scale *= 1e9 / NsightUnits.scale(parts[parts.length - 1]);
      } else if (Double.isNaN(scale) && metric != ComputeMetric.DURATION) {
        scale = 1;
      }
      String plain =
          percent
              ? "%"
              : NsightUnits.isTime(unit) ? "ns" : unit.replaceFirst("(?i)^[KMGT](?=byte)", "");
      return new Reading(
          name,
          metric,
          plain,
          scale,
          scale == 1 && !name.endsWith(".ratio") && !name.endsWith(".avg"));
    }

    boolean isSum() {
      return addsUp(name);
    }

    /** Both endings are over the GPU's units, in one launch. */
    private static boolean addsUp(String name) {
      return name.endsWith(".sum") || name.endsWith(".avg");
    }

    // Two units of one metric are one column.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Reading reading && name.equals(reading.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }
  }

  ComputeLaunch(SpanSite site, long count, LaunchShape grid, LaunchShape block) {
    this.site = site;
    this.count = count;
    this.grid = grid;
    this.block = block;
  }

  /** Takes a metric's mean, least and greatest value, as they were printed. */
  void add(Reading reading, double mean, double least, double greatest) {
    double value = mean * reading.scale();
    if (!(value >= 0 && value * count < LARGEST)) {
      return;
    }
    if (reading.metric() == null) {
      others.put(reading, value);
    } else {
      values.put(reading.metric(), value);
    }
    if (reading.metric() == ComputeMetric.DURATION) {
      shortest = least * reading.scale();
      longest = greatest * reading.scale();
    }
  }

  /** NaN if it was not measured. */
  double get(ComputeMetric metric) {
    return values.getOrDefault(metric, Double.NaN);
  }

  /** How many of its metrics are kept. */
  int size() {
    return values.size() + others.size();
  }

  /** What its percentages count for among other launches. */
  double weight() {
    double nanos = get(ComputeMetric.DURATION);
    return count * (nanos >= 1 ? nanos : NOMINAL_NANOS);
  }

  SpanTotal total() {
    double nanos = get(ComputeMetric.DURATION);
    double bytes = get(ComputeMetric.DRAM_BYTES);
    if (Double.isNaN(bytes)) {
      bytes = get(ComputeMetric.DRAM_READ) + get(ComputeMetric.DRAM_WRITTEN);
    }
    if (Double.isNaN(bytes)) {
      bytes = get(ComputeMetric.DRAM_RATE) * nanos / 1e9;
    }
    SpanTimes times = new SpanTimes(known(count * nanos), known(shortest), known(longest));
    List<Amount> amounts = new ArrayList<>(List.of(Amount.BYTES, Amount.WEIGHT));
    long[] given = new long[amounts.size() + values.size()];
    double weight = weight();
    given[0] = known(count * bytes);
    given[1] = known(weight);
    for (Map.Entry<ComputeMetric, Double> value : values.entrySet()) {
      if (value.getKey().amount != null) {
        given[amounts.size()] = known(value.getValue() * Amount.PARTS * weight);
        amounts.add(value.getKey().amount);
      }
    }
    return SpanTotal.of(site, count, times, SpanTimes.NONE)
        .with(amounts, given)
        .withShapes(shape(grid, ComputeMetric.GRID), shape(block, ComputeMetric.BLOCK));
  }

  /** Old versions give only the number of blocks or threads. */
  private LaunchShape shape(LaunchShape given, ComputeMetric size) {
    return given.maxX() > 0 ? given : NsightUnits.shape(get(size), 1, 1);
  }

  private static long known(double value) {
    return value >= 0 && value < Long.MAX_VALUE ? Math.round(value) : SpanTotal.UNKNOWN;
  }
}
