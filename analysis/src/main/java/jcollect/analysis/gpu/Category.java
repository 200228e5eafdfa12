package jcollect.analysis.gpu;

import java.util.Comparator;
import java.util.List;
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
  final Field sort;

  /** Whether totals, shares and the times of one call are the device's, or else the host's. */
  final boolean onDevice;

  private final int runs;
  private final double whole;

  Category(Work work, SpanSite.Kind kind, Field sort) {
    this.kind = kind;
    this.sort = sort;
    runs = work.runs;
    onDevice =
        kind == SpanSite.Kind.TRANSFER
            || (kind == SpanSite.Kind.KERNEL && work.kernelsHaveDeviceTime());
    List<SpanTotal> all = work.of(kind);
    whole = all.stream().mapToDouble(row -> Math.max(0, own(row))).sum();
    rows = all.stream().sorted(Comparator.comparingDouble(row -> rank(sort, row))).toList();
  }

  /** Least for the largest figure, and greatest for one that is unknown. */
  double rank(Field field, SpanTotal row) {
    double value = value(field, row);
    return Double.isNaN(value) ? 1 : -value;
  }

  private SpanTimes times(SpanTotal row) {
    return onDevice ? row.device() : row.host();
  }

  /** What shares are taken of, so that nested constructs count once. */
  private long own(SpanTotal row) {
    return row.get(Amount.SELF) >= 0 ? row.get(Amount.SELF) : times(row).sum();
  }

  /** In nanoseconds, bytes, or bytes a second; NaN if unknown. */
  double value(Field field, SpanTotal row) {
    double value =
        switch (field) {
          case CALLS -> known(row.count()) / runs;
          case TOTAL -> known(times(row).sum()) / runs;
          case SHARE -> known(own(row)) / whole;
          case ELAPSED -> known(row.host().sum()) / runs;
          case DEVICE_TIME -> known(row.device().sum()) / runs;
          case LAUNCH_OVERHEAD -> known(launchOverhead(row)) / runs;
          case SELF -> known(row.get(Amount.SELF)) / runs;
          case MIN -> known(times(row).min());
          case AVG -> known(times(row).sum()) / known(row.count());
          case MAX -> known(times(row).max());
          case BYTES -> known(row.get(Amount.BYTES)) / runs;
          case BANDWIDTH -> 1e9 * known(row.get(Amount.BYTES)) / known(row.device().sum());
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

  boolean has(Field field) {
    return rows.stream().anyMatch(row -> !Double.isNaN(value(field, row)));
  }

  Cell forPeople(Field field, SpanTotal row) {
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

  Cell forPrograms(Field field, SpanTotal row) {
    return switch (field) {
      case CALLS, BYTES, SHARE, BANDWIDTH -> Cell.of(value(field, row));
      default -> Cell.of(value(field, row) / 1e9);
    };
  }
}
