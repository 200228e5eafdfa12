package jcollect.analysis.gpu;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jcollect.analysis.query.Sorting;

/** The figures of a row, by the names of their columns. */
enum GpuFigure {
  CALLS,
  TOTAL,
  SHARE,
  ELAPSED,
  DEVICE_TIME,
  LAUNCH_OVERHEAD,
  SELF,
  MIN,
  AVG,
  MAX,
  BYTES,
  BANDWIDTH,
  /** This and the rest are Nsight Compute's percentages. */
  L1_HIT_RATE,
  L2_HIT_RATE,
  MEMORY_BUSY,
  COMPUTE_BUSY,
  OCCUPANCY;

  boolean isPercentage() {
    return compareTo(L1_HIT_RATE) >= 0;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Takes the unit that times are in. */
  String unit(String ofTime) {
    return switch (this) {
      case CALLS -> "";
      case SHARE -> "%";
      case BYTES -> "B";
      case BANDWIDTH -> "B/s";
      default -> isPercentage() ? "%" : ofTime;
    };
  }

  static GpuFigure named(String name) {
    List<String> words = Stream.of(values()).map(GpuFigure::word).toList();
    int index = words.indexOf(name.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw Sorting.cannotSort(name, "the GPU's tables have no such figure", words);
    }
    return values()[index];
  }
}
