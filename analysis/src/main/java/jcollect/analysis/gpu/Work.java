package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Routines;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.ShortPaths;
import jcollect.events.profile.Frame;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The accelerator's rows that are reported on, summed over what the user did not keep apart. */
final class Work {
  final Dataset data;
  final List<Split> splits;

  /** Each site of each process, over all runs. */
  final List<SpanTotal> unmerged;

  final int runs;

  private final List<SpanTotal> rows;
  private final Function<String, String> shortPaths;

  /** Takes the routine to keep to, or empty text. */
  Work(Dataset data, List<Split> splits, String routine) {
    this.data = data;
    this.splits = splits;
    runs = Math.max(1, data.runs().nativeCount());
    List<SpanTotal> all = included(data);
    Predicate<Frame> wanted =
        routine.isEmpty()
            ? frame -> true
            : Routines.named(
                routine, all.stream().map(row -> row.site().place()).toList(), List.of());
    unmerged = all.stream().filter(row -> wanted.test(row.site().place())).toList();
    rows = merged();
    shortPaths =
        ShortPaths.of(all.stream().map(row -> row.site().place().file()).distinct().toList());
  }

  static List<SpanTotal> included(Dataset data) {
    return data.profile().spans().totals(SpanSite.Family.GPU).stream()
        .filter(row -> data.includes(data.profile().contexts().get(row.context())))
        .toList();
  }

  private List<SpanTotal> merged() {
    Map<List<Object>, List<SpanTotal>> groups = new LinkedHashMap<>();
    for (SpanTotal row : unmerged) {
      SpanSite site = row.site();
      List<Object> key =
          new ArrayList<>(
              List.of(
                  site.kind(),
                  site.name(),
                  site.place(),
                  site.kind() == SpanSite.Kind.OPENACC ? site.origin() : ""));
      splits.forEach(split -> key.add(valueOf(split, row)));
      // Ranks on different nodes may have one ID.
      key.add(splits.contains(Split.PROCESS) ? data.runs().representative(row.context()) : 0);
      groups.computeIfAbsent(key, unseen -> new ArrayList<>()).add(row);
    }
    return groups.values().stream()
        .map(Work::sum)
        .sorted(
            Comparator.comparingLong((SpanTotal row) -> row.times().sum())
                .thenComparingLong(SpanTotal::count)
                .reversed())
        .toList();
  }

  private static SpanTotal sum(List<SpanTotal> rows) {
    SpanTotal sum = rows.stream().reduce(SpanTotal::plus).orElseThrow();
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
  String valueOf(Split split, SpanTotal row) {
    if (split == Split.DEVICE || split == Split.STREAM) {
      return split == Split.DEVICE ? row.site().device() : row.site().stream();
    }
    int process =
        data.profile().contexts().get(data.runs().representative(row.context())).process();
    ProcessImage image = data.profile().processes().get(process);
    if (split == Split.RANK) {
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
}
