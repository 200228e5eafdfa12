package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.Ending;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Sets a log's {@code time(us)} against its rows, and both against the run's time. */
final class TimeBreakdown {

  private final GpuTotals gpu;
  private final double kernelsOnDevice;
  private final double kernelsElapsed;
  private final double transfers;
  private final double stated;

  TimeBreakdown(GpuTotals gpu) {
    this.gpu = gpu;
    kernelsOnDevice = sum(SpanSite.Kind.KERNEL, row -> row.device().sum());
    kernelsElapsed =
        sum(SpanSite.Kind.KERNEL, row -> Math.max(row.host().sum(), row.device().sum()));
    transfers = sum(SpanSite.Kind.TRANSFER, row -> row.device().sum());
    stated = sum(SpanSite.Kind.STATED, row -> row.device().sum());
  }

  private double sum(SpanSite.Kind kind, ToLongFunction<SpanTotal> nanos) {
    return gpu.unmerged.stream()
        .filter(row -> row.site().kind() == kind)
        .mapToDouble(row -> Math.max(0, nanos.applyAsLong(row)))
        .sum();
  }

  /** Absent unless there is a stated time or a run's time to account for. */
  Optional<Table> table(boolean wholeRun) {
    long wall = wholeRun ? gpu.data.profile().ending().map(Ending::wallNanos).orElse(-1L) : -1;
    boolean states = !gpu.of(SpanSite.Kind.STATED).isEmpty();
    if ((!states && wall <= 0) || kernelsElapsed + transfers + stated == 0) {
      return Optional.empty();
    }
    List<String> notes = new ArrayList<>();
    if (states) {
      notes.add(
          "time(us), "
              + GpuTotals.micros(stated)
              + " in all, is not the run's time: it sums only what was timed on the device, and"
              + " leaves out the host's code, start-up and launches."
              + (wall > 0 || !wholeRun
                  ? ""
                  : " Run the program under time, and keep its real line in the log, to see the"
                      + " rest."));
    }
    long processes =
        gpu.unmerged.stream()
            .map(row -> gpu.data.runs().representative(row.context()))
            .distinct()
            .count();
    Map<String, Double> parts = new LinkedHashMap<>();
    if (gpu.kernelsHaveDeviceTime()) {
      parts.put("kernels, on the device", kernelsOnDevice);
      parts.put("launch overhead", kernelsElapsed - kernelsOnDevice);
    } else {
      parts.put("kernels and their launches", kernelsElapsed);
    }
    parts.put("transfers", transfers);
    parts.put("unexplained part of time(us)", states ? stated - kernelsOnDevice - transfers : 0);
    parts.values().removeIf(nanos -> nanos <= 0);
    parts.replaceAll((name, nanos) -> nanos / gpu.runs / (wall > 0 ? processes : 1));
    double rest = wall - parts.values().stream().mapToDouble(Double::doubleValue).sum();
    if (wall > 0) {
      if (rest < 0) {
        notes.add(
            "The parts come to more than the run, so they overlapped, or ran on several devices.");
      } else {
        parts.put("the rest: host code, start-up, allocation", rest);
        if (!gpu.isTimingData()) {
          notes.add(
              "Where kernels, transfers and host code overlap, the host had more time than this"
                  + " rest.");
        }
      }
      parts.put(gpu.isLog() ? "the run (real)" : "the run", (double) wall);
      if (processes > 1) {
        notes.add("The parts are the mean of " + processes + " processes.");
      }
    }
    double whole = wall > 0 ? wall : wall - rest;
    return Optional.of(
        new TableBuilder<Map.Entry<String, Double>>(true)
            .key("part", Map.Entry::getKey)
            .figure("time", part -> GpuTotals.cell(part.getValue()))
            .figure("share", part -> Cell.ofShare(part.getValue() / whole))
            .build("Where the time went (us)", List.copyOf(parts.entrySet()), notes));
  }
}
