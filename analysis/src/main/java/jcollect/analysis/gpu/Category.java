package jcollect.analysis.gpu;

import java.util.Comparator;
import java.util.List;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.events.profile.GpuSite;
import jcollect.events.profile.GpuTotal;

/** One kind's rows, with their figures for a mean run. */
final class Category {
  final GpuSite.Kind kind;
  final List<GpuTotal> rows;
  final Field sort;

  /** Whether totals, shares and the times of one call are the device's, or else the host's. */
  final boolean onDevice;

  private final int runs;
  private final double whole;

  Category(Work work, GpuSite.Kind kind, Field sort) {
    this.kind = kind;
    this.sort = sort;
    runs = work.runs;
    onDevice =
        kind == GpuSite.Kind.TRANSFER
            || (kind == GpuSite.Kind.KERNEL && work.kernelsHaveDeviceTime());
    List<GpuTotal> all = work.of(kind);
    whole = all.stream().mapToDouble(row -> Math.max(0, own(row))).sum();
    rows = all.stream().sorted(Comparator.comparingDouble(row -> rank(sort, row))).toList();
  }

  /** Least for the largest figure, and greatest for one that is unknown. */
  double rank(Field field, GpuTotal row) {
    double value = value(field, row);
    return Double.isNaN(value) ? 1 : -value;
  }

  private GpuTotal.Times times(GpuTotal row) {
    return onDevice ? row.device() : row.host();
  }

  /** What shares are taken of, so that nested constructs count once. */
  private long own(GpuTotal row) {
    return row.self() >= 0 ? row.self() : times(row).sum();
  }

  /** In nanoseconds, bytes, or bytes a second; NaN if unknown. */
  double value(Field field, GpuTotal row) {
    double value =
        switch (field) {
          case CALLS -> known(row.calls()) / runs;
          case TOTAL -> known(times(row).sum()) / runs;
          case SHARE -> known(own(row)) / whole;
          case ELAPSED -> known(row.host().sum()) / runs;
          case DEVICE_TIME -> known(row.device().sum()) / runs;
          case LAUNCH_OVERHEAD -> known(row.launchOverhead()) / runs;
          case SELF -> known(row.self()) / runs;
          case MIN -> known(times(row).min());
          case AVG -> known(times(row).sum()) / known(row.calls());
          case MAX -> known(times(row).max());
          case BYTES -> known(row.bytes()) / runs;
          case BANDWIDTH -> 1e9 * known(row.bytes()) / known(row.device().sum());
        };
    return Double.isFinite(value) ? value : Double.NaN;
  }

  private static double known(long figure) {
    return figure < 0 ? Double.NaN : (double) figure;
  }

  boolean has(Field field) {
    return rows.stream().anyMatch(row -> !Double.isNaN(value(field, row)));
  }

  Cell forPeople(Field field, GpuTotal row) {
    double value = value(field, row);
    if (Double.isNaN(value)) {
      return field == Field.LAUNCH_OVERHEAD ? Cell.of("unknown") : Cell.MISSING;
    }
    return switch (field) {
      case CALLS, BYTES ->
          value == Math.rint(value) ? new Cell.Whole((long) value) : Cell.of(value);
      case SHARE -> Cell.of(Numbers.percent(value));
      case BANDWIDTH -> Cell.of(Numbers.value(value, "B/s"));
      default -> Cell.of(Work.micros(value));
    };
  }

  Cell forPrograms(Field field, GpuTotal row) {
    return switch (field) {
      case CALLS, BYTES, SHARE, BANDWIDTH -> Cell.of(value(field, row));
      default -> Cell.of(value(field, row) / 1e9);
    };
  }
}
