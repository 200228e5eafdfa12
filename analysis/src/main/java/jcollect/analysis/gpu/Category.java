package jcollect.analysis.gpu;

import java.util.List;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;

/** One kind's rows, with their figures for a mean run. */
final class Category {
  final SpanSite.Kind kind;
  final List<SpanTotal> rows;
  final GpuFigure sort;

  /** Whether totals, shares and the times of one call are the device's, or else the host's. */
  final boolean onDevice;

  private final SpanQuery spans;
  private final double whole;

  Category(GpuTotals gpu, SpanSite.Kind kind, GpuFigure sort) {
    this.kind = kind;
    this.sort = sort;
    spans = gpu.spans;
    onDevice =
        kind == SpanSite.Kind.TRANSFER
            || (kind == SpanSite.Kind.KERNEL && gpu.kernelsHaveDeviceTime());
    List<SpanTotal> all = gpu.of(kind);
    whole = all.stream().mapToDouble(row -> Math.max(0, own(row))).sum();
    rows = Sorting.largestFirst(all, row -> value(sort, row));
  }

  private SpanTimes times(SpanTotal row) {
    return onDevice ? row.device() : row.host();
  }

  /** What shares are taken of, so that nested constructs count once. */
  private long own(SpanTotal row) {
    return row.get(Amount.SELF) >= 0 ? row.get(Amount.SELF) : times(row).sum();
  }

  /** In nanoseconds, bytes, or bytes a second; NaN if unknown. */
  double value(GpuFigure field, SpanTotal row) {
    double value =
        switch (field) {
          case CALLS -> spans.mean(row, Amount.COUNT);
          case TOTAL -> spans.mean(row, onDevice ? Amount.DEVICE_SUM : Amount.SUM);
          case SHARE -> known(own(row)) / whole;
          case ELAPSED -> spans.mean(row, Amount.SUM);
          case DEVICE_TIME -> spans.mean(row, Amount.DEVICE_SUM);
          case LAUNCH_OVERHEAD -> known(launchOverhead(row)) / spans.runCount();
          case SELF -> spans.mean(row, Amount.SELF);
          case MIN -> known(times(row).min());
          case AVG -> known(times(row).sum()) / known(row.count());
          case MAX -> known(times(row).max());
          case BYTES -> spans.mean(row, Amount.BYTES);
          case BANDWIDTH -> 1e9 * known(row.get(Amount.BYTES)) / known(row.device().sum());
          case L1_HIT_RATE, L2_HIT_RATE, MEMORY_BUSY, COMPUTE_BUSY, OCCUPANCY ->
              known(row.get(Amount.valueOf(field.name())))
                  / known(row.get(Amount.WEIGHT))
                  / Amount.PARTS;
        };
    return Double.isFinite(value) ? value : Double.NaN;
  }

  /** Of a kernel: its elapsed time less its device time, unless that says nothing. */
  static long launchOverhead(SpanTotal row) {
    long device = row.get(Amount.DEVICE_SUM);
    return row.site().kind() == SpanSite.Kind.KERNEL && device >= 0 && row.sum() >= device
        ? row.sum() - device
        : SpanTotal.UNKNOWN;
  }

  private static double known(long figure) {
    return figure < 0 ? Double.NaN : (double) figure;
  }

  boolean has(GpuFigure field) {
    return rows.stream().anyMatch(row -> !Double.isNaN(value(field, row)));
  }

  Cell forPeople(GpuFigure field, SpanTotal row) {
    double value = value(field, row);
    if (Double.isNaN(value)) {
      return field == GpuFigure.LAUNCH_OVERHEAD ? Cell.of("unknown") : Cell.MISSING;
    }
    return switch (field) {
      case CALLS, BYTES -> Cell.ofCount(value);
      case SHARE -> Cell.ofShare(value);
      case BANDWIDTH -> Cell.of(Numbers.value(value, "B/s"), value);
      default -> field.isPercentage() ? Cell.ofShare(value) : GpuTotals.cell(value);
    };
  }

  Cell forPrograms(GpuFigure field, SpanTotal row) {
    return switch (field) {
      case CALLS, BYTES, SHARE, BANDWIDTH -> Cell.of(value(field, row));
      default -> Cell.of(value(field, row) / (field.isPercentage() ? 1 : 1e9));
    };
  }
}
