package jcollect.analysis.gpu;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.ShortPaths;
import jcollect.events.profile.Frame;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The GPU's totals that are reported on, summed over what the user did not keep apart. */
final class GpuTotals {
  final Dataset data;
  final SpanQuery spans;

  /** The keys that keep rows apart, in the order of their columns. */
  final List<Key> splits;

  /** Each site of each process, over all runs. */
  final List<SpanTotal> unmerged;

  final int runs;

  private final List<SpanTotal> rows;
  private final Function<String, String> shortPaths;

  /** Takes the routine to keep to, or empty text. */
  GpuTotals(Dataset data, List<Key> by, String routine) {
    this.data = data;
    spans = new SpanQuery(data, Inlining.USER);
    runs = spans.runCount();
    Set<Key> keys = EnumSet.of(Key.KERNEL);
    keys.addAll(by);
    // A log may tell processes apart without naming their ranks, and streams are numbered by
    // device.
    if (keys.contains(Key.RANK)) {
      keys.add(Key.PROCESS);
    }
    if (keys.contains(Key.STREAM)) {
      keys.add(Key.DEVICE);
    }
    splits = keys.stream().filter(key -> key != Key.KERNEL).toList();
    keys.remove(Key.RANK);
    SpanGroup all = spans.of(SpanSite.Family.GPU).onChosenThread();
    SpanGroup chosen = all.inRoutine(routine);
    unmerged = chosen.totals();
    rows =
        chosen.by(keys).stream()
            .map(GpuTotals::sum)
            .sorted(
                Comparator.comparingLong((SpanTotal row) -> row.times().sum())
                    .thenComparingLong(SpanTotal::count)
                    .reversed())
            .toList();
    shortPaths =
        ShortPaths.of(
            all.totals().stream().map(row -> row.site().place().file()).distinct().toList());
  }

  static List<SpanTotal> included(Dataset data) {
    return new SpanQuery(data, Inlining.USER).of(SpanSite.Family.GPU).onChosenThread().totals();
  }

  /** Its site lists all of their origins, devices and streams. */
  private static SpanTotal sum(SpanGroup group) {
    List<SpanTotal> rows = group.totals();
    SpanTotal sum = group.sum();
    SpanSite site = sum.site();
    return sum.at(
        SpanSite.onGpu(
            site.kind(),
            site.name(),
            site.place(),
            each(rows, SpanSite::origin),
            each(rows, SpanSite::device),
            each(rows, SpanSite::stream)),
        sum.context());
  }

  private static String each(List<SpanTotal> rows, Function<SpanSite, String> field) {
    return rows.stream()
        .map(row -> field.apply(row.site()))
        .filter(text -> !text.isEmpty())
        .distinct()
        .sorted()
        .collect(Collectors.joining(", "));
  }

  /** A process is known by its ID, or where a log gives none, by its number in the log from 0. */
  String valueOf(Key split, SpanTotal row) {
    if (split == Key.DEVICE || split == Key.STREAM) {
      return split == Key.DEVICE ? row.site().device() : row.site().stream();
    }
    int process =
        data.profile().contexts().get(data.runs().representative(row.context())).process();
    ProcessImage image = data.profile().processes().get(process);
    if (split == Key.RANK) {
      return image.rank() < 0 ? "" : Integer.toString(image.rank());
    }
    return Integer.toString(image.pid() > 0 ? image.pid() : process);
  }

  /** Heaviest first. */
  List<SpanTotal> of(SpanSite.Kind kind) {
    return rows.stream().filter(row -> row.site().kind() == kind).toList();
  }

  /** Whether the kernels can be ranked by their time on the device. */
  boolean kernelsHaveDeviceTime() {
    return of(SpanSite.Kind.KERNEL).stream()
        .noneMatch(row -> !row.device().isKnown() && row.host().isKnown());
  }

  boolean isLog() {
    return data.profile().run().isImported();
  }

  /** Whether it comes of {@code PGI_ACC_TIME}, whose kernels are timed from the host as well. */
  boolean isTimingData() {
    return isLog()
        && unmerged.stream()
            .anyMatch(
                row ->
                    row.site().kind() == SpanSite.Kind.STATED
                        || (row.site().kind() == SpanSite.Kind.OPENACC
                            && !row.site().name().startsWith("acc_")));
  }

  /** "timestep.c:95", or as much of that as is known. */
  String where(SpanSite site) {
    Frame at = site.place();
    String file = at.file().isEmpty() ? "" : shortPaths.apply(at.file());
    return at.line() == 0 ? file : (file.isEmpty() ? "line " : file + ":") + at.line();
  }

  /** A kernel in a sentence: "ljForce:200", or its own name where it has no line. */
  static String label(SpanSite site) {
    Frame at = site.place();
    String routine = at.routine().isEmpty() ? site.name() : at.routine();
    return routine
        + (at.line() == 0 ? "" : ":" + at.line())
        + (site.isReduction() ? " (reduction)" : "");
  }

  /** Microseconds, as the logs have them: whole, unless that would hide too much. */
  static String micros(double nanos) {
    return nanos >= 100_000 || nanos % 1000 == 0
        ? Numbers.whole(Math.round(nanos / 1000))
        : String.format(Locale.ROOT, nanos >= 1000 ? "%.1f" : "%.3f", nanos / 1000);
  }

  /** A time, shown in microseconds. */
  static Cell cell(double nanos) {
    return Cell.of(micros(nanos), nanos / 1e3);
  }
}
