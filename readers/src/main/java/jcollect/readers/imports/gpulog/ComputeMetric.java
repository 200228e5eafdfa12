package jcollect.readers.imports.gpulog;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jcollect.events.profile.Amount;
import org.jspecify.annotations.Nullable;

/** The metrics of Nsight Compute that have a place in {@code jprof gpu}, by all their names. */
enum ComputeMetric {
  DURATION(null, "Duration", "gpu__time_duration.sum", "gpu__time_duration.avg"),
  GRID(null, "Grid Size", "launch__grid_size"),
  BLOCK(null, "Block Size", "launch__block_size"),
  /** The label is also that of {@link #MEMORY_BUSY}, whose unit is %. */
  DRAM_RATE(null, "dram__bytes.sum.per_second"),
  DRAM_BYTES(null, "dram__bytes.sum"),
  DRAM_READ(null, "dram__bytes_read.sum"),
  DRAM_WRITTEN(null, "dram__bytes_write.sum"),
  L1_HIT_RATE(Amount.L1_HIT_RATE, "L1/TEX Hit Rate", "L1 Hit Rate", "l1tex__t_sector_hit_rate.pct"),
  L2_HIT_RATE(Amount.L2_HIT_RATE, "L2 Hit Rate", "lts__t_sector_hit_rate.pct"),
  MEMORY_BUSY(
      Amount.MEMORY_BUSY,
      "Memory Throughput",
      "Memory [%]",
      "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"),
  COMPUTE_BUSY(
      Amount.COMPUTE_BUSY,
      "Compute (SM) Throughput",
      "Compute (SM) [%]",
      "SM [%]",
      "sm__throughput.avg.pct_of_peak_sustained_elapsed"),
  OCCUPANCY(
      Amount.OCCUPANCY, "Achieved Occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active");

  private static final Map<String, ComputeMetric> BY_NAME = new HashMap<>();

  static {
    for (ComputeMetric metric : values()) {
      metric.names.forEach(name -> BY_NAME.put(name.toLowerCase(Locale.ROOT), metric));
    }
  }

  /** Where a percentage is kept; null for the rest. */
  final @Nullable Amount amount;

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> names;

  ComputeMetric(@Nullable Amount amount, String... names) {
    this.amount = amount;
    this.names = List.of(names);
  }

  static @Nullable ComputeMetric of(String name, String unit) {
    ComputeMetric metric = BY_NAME.get(name.toLowerCase(Locale.ROOT));
    return metric == MEMORY_BUSY && unit.contains("/") ? DRAM_RATE : metric;
  }

  /** Its column among the ordinary views' metrics. */
  String column() {
    return "GPU_" + name();
  }
}
