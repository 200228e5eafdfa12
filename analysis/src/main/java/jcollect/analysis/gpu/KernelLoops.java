package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Table;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Outline;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Remark;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Which loop each kernel's line means, from {@code -Minfo=accel} remarks and from the source. */
final class KernelLoops {
  /** A loop further below a line than this is another construct's. */
  private static final int FURTHEST_LINES = 40;

  private final GpuTotals gpu;
  private final Map<String, NavigableSet<Integer>> kernelLines = new HashMap<>();
  private final Map<String, List<Remark>> remarks;

  KernelLoops(GpuTotals gpu) {
    this.gpu = gpu;
    for (SpanTotal row : GpuTotals.included(gpu.data)) {
      if (row.site().kind() == SpanSite.Kind.KERNEL) {
        kernelLines
            .computeIfAbsent(row.site().place().file(), file -> new TreeSet<>())
            .add(row.site().place().line());
      }
    }
    remarks =
        gpu.data.profile().build().remarks().stream()
            .filter(remark -> remark.topic() == Remark.Topic.ACCELERATOR)
            .sorted(Comparator.comparingInt(Remark::line))
            .collect(Collectors.groupingBy(Remark::file));
  }

  /** Absent if no kernel has a line. */
  Optional<Table> table(List<SpanTotal> kernels) {
    List<SpanSite> sites =
        kernels.stream()
            .map(SpanTotal::site)
            .filter(site -> site.place().line() > 0 && !site.isReduction())
            .toList();
    List<List<Cell>> rows = new ArrayList<>();
    List<Referent> referents = new ArrayList<>();
    boolean lacking = false;
    for (SpanSite site : sites) {
      List<Cell> row = row(site);
      lacking |= row.isEmpty();
      if (!row.isEmpty() && !rows.contains(row)) {
        rows.add(row);
        referents.add(Referent.of(site, site.place()));
      }
    }
    List<String> notes = new ArrayList<>();
    notes.add(
        "A kernel's line is that of its directive or its loop, and optimisation may shift it: it"
            + " means the first offloaded loop at or after that line.");
    if (lacking && sites.stream().allMatch(site -> site.place().file().isEmpty())) {
      notes.add(
          "The kernels' names give no file, so look for those lines in the compiler's -Minfo=accel"
              + " output.");
    } else if (lacking) {
      notes.add(
          "To see which loop that is, add -I SOURCE_FOLDER, or -remarks with the compiler's"
              + " -Minfo=accel output.");
    }
    return sites.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Table(
                "What the lines mean",
                List.of(
                    Column.of("kernel", Column.Role.KEY),
                    Column.of("loop", Column.Role.FIGURE),
                    Column.of("source and remarks", Column.Role.PROSE)),
                rows,
                notes,
                referents));
  }

  private List<Cell> row(SpanSite site) {
    Frame at = site.place();
    Integer next = kernelLines.getOrDefault(at.file(), new TreeSet<>()).higher(at.line());
    int limit = Math.min(at.line() + FURTHEST_LINES, next == null ? Integer.MAX_VALUE : next);
    List<Remark> own =
        remarks.getOrDefault(at.file(), List.of()).stream()
            .filter(
                remark ->
                    remark.line() >= at.line()
                        && remark.line() < limit
                        && remark.subject() == Remark.Subject.LOOP
                        && !remark.gist().isEmpty())
            .toList();
    Optional<Outline> outline = gpu.data.outlines().of(at.file());
    Optional<Loop> loop =
        outline.flatMap(
            source ->
                own.isEmpty() ? following(source, at.line()) : source.loopAt(own.get(0).line()));
    if (own.isEmpty() && loop.isEmpty()) {
      return List.of();
    }
    List<String> said = new ArrayList<>();
    if (loop.isPresent()) {
      said.add(outline.orElseThrow().text(loop.get().line()).strip());
      outline.get().loopsAround(loop.get().line()).stream()
          .skip(1)
          .filter(
              around ->
                  !kernelLines
                      .getOrDefault(at.file(), new TreeSet<>())
                      .subSet(around.firstLine(), around.line() + 1)
                      .isEmpty())
          .findFirst()
          .ifPresent(
              around ->
                  said.add(
                      "within the loop at "
                          + around.line()
                          + ", whose own kernel's time leaves this one's out"));
    }
    own.stream()
        .filter(remark -> loop.isEmpty() || loop.get().holds(remark.line()))
        .limit(3)
        .forEach(remark -> said.add(remark.line() + ": " + remark.gist().text()));
    int first = loop.isPresent() ? loop.get().line() : own.get(0).line();
    String lines = loop.map(Loop::lines).orElse(Integer.toString(first));
    return List.of(
        Cell.of(GpuTotals.label(site)), Cell.of(lines, first), Cell.of(String.join(" | ", said)));
  }

  /** The next loop in the routine; failing that, the loop that holds the line. */
  private static Optional<Loop> following(Outline source, int line) {
    return source.loops().stream()
        .filter(loop -> loop.line() >= line && loop.line() <= line + FURTHEST_LINES)
        .filter(loop -> source.routineAt(loop.line()).equals(source.routineAt(line)))
        .findFirst()
        .or(() -> source.loopAt(line));
  }
}
