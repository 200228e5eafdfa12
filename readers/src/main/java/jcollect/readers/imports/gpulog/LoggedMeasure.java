package jcollect.readers.imports.gpulog;

import java.util.List;
import java.util.stream.Stream;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Unit;

/** The columns that a log's accelerator rows give to the ordinary views, the best lead first. */
enum LoggedMeasure {
  DEVICE_TIME("Kernels and transfers, as timed on the device."),
  KERNEL_TIME("Kernels, as timed on the device."),
  KERNEL_ELAPSED("Kernels with their launches, as timed on the host."),
  TRANSFER_TIME("Transfers alone, without allocation or waiting."),
  LAUNCHES("Kernel launches."),
  API_TIME("The host's time in CUDA calls, waiting included."),
  OPENACC_TIME("The host's time in OpenACC constructs, each without those within it.");

  private final String about;

  LoggedMeasure(String about) {
    this.about = about;
  }

  Measure measure() {
    return Measure.withoutCounter(
        name(), "", this == LAUNCHES ? Unit.EVENTS : Unit.NANOSECONDS, Basis.TRACED, about);
  }

  /** A row's weight; negative if it has none. */
  long of(SpanTotal row) {
    SpanSite.Kind kind = row.site().kind();
    return switch (this) {
      case DEVICE_TIME -> Math.max(KERNEL_TIME.of(row), TRANSFER_TIME.of(row));
      case KERNEL_TIME -> kind == SpanSite.Kind.KERNEL ? row.device().sum() : -1;
      case KERNEL_ELAPSED -> kind == SpanSite.Kind.KERNEL ? row.host().sum() : -1;
      case TRANSFER_TIME -> kind == SpanSite.Kind.TRANSFER ? row.device().sum() : -1;
      case LAUNCHES -> kind == SpanSite.Kind.KERNEL ? row.count() : -1;
      case API_TIME -> kind == SpanSite.Kind.API ? row.host().sum() : -1;
      case OPENACC_TIME -> kind == SpanSite.Kind.OPENACC ? row.get(Amount.SELF) : -1;
    };
  }

  /** Whether some kernels were timed only from the host. */
  static boolean lacksDeviceTime(List<SpanTotal> rows) {
    return rows.stream().anyMatch(row -> KERNEL_ELAPSED.of(row) >= 0 && KERNEL_TIME.of(row) < 0);
  }

  /** Those that the rows have. Device time is not offered where it would leave kernels out. */
  static List<LoggedMeasure> in(List<SpanTotal> rows) {
    boolean hostOnly = lacksDeviceTime(rows);
    return Stream.of(values())
        .filter(measure -> !hostOnly || (measure != DEVICE_TIME && measure != KERNEL_TIME))
        .filter(measure -> rows.stream().anyMatch(row -> measure.of(row) >= 0))
        .toList();
  }
}
