package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jcollect.analysis.advice.AdviceReport;
import jcollect.analysis.advice.ReuseReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Run;

/** The view of a profile with arrays: advice, the arrays, causes, and the curve of misses. */
final class MemorySection {
  private static final int ADVICE = 5;
  private static final int FINDINGS = 2;
  private static final int CURVES = 5;
  private static final int PAIRS = 300;
  private static final long LARGEST_CACHE = 1L << 29;

  private static final String ID = "memory";

  private final Subject subject;
  private final Dataset data;

  /** Absent unless the misses have causes. */
  private final Optional<AdviceReport> advice;

  MemorySection(Subject subject) {
    this.subject = subject;
    data = subject.data();
    advice =
        data.profile().run().isSimulated() && data.measures().stream().anyMatch(Cause::isCause)
            ? Optional.of(new AdviceReport(report(ADVICE), subject.name()))
            : Optional.empty();
  }

  List<Finding> findings() {
    return advice.map(AdviceReport::pieces).orElse(List.of()).stream()
        .limit(FINDINGS)
        .map(piece -> new Finding("Advice", piece.heading() + ".", new Finding.InSection(ID)))
        .toList();
  }

  private ProfileReport report(int top, Key... keys) {
    View view = subject.selection();
    return new ProfileReport(
        data,
        subject.metrics(),
        new View(List.of(keys), "", OptionalInt.of(top), "", view.inlining(), view.metrics()));
  }

  /** The totals come first in a report, and its own table last. */
  private static Section.Panel own(Section.Shape shape, Report report) {
    List<Table> tables = report.tables().get();
    return Section.Panel.of(shape, tables.get(tables.size() - 1));
  }

  Section build() {
    Report arrays = report(0, Key.ARRAY).full();
    List<Section.Panel> panels = new ArrayList<>();
    List<Diagnostic> caveats = new ArrayList<>(arrays.caveats());
    panels.add(own(Section.Shape.TABLE, arrays));
    if (advice.isPresent()) {
      Report reuse = new ReuseReport(report(CURVES), sizes()).full();
      Report advised = advice.get().full();
      List<Table> tables = advised.tables().get();
      List<AdviceReport.Piece> pieces = advice.get().pieces();
      List<Section.Panel> first = new ArrayList<>();
      for (int i = 0; i < pieces.size(); i++) {
        Section.Place place = new Section.Place(pieces.get(i).file(), pieces.get(i).line());
        // The best piece of advice leads, and the others follow the evidence.
        (i == 0 ? first : panels)
            .add(
                new Section.Panel(
                    Section.Shape.ADVICE, tables.get(i), Optional.empty(), Optional.of(place)));
      }
      for (Table table : tables.subList(pieces.size(), tables.size())) {
        boolean commands = advice.get().checkingCommands().equals(Optional.of(table));
        Section.Shape shape = table.rows().isEmpty() ? Section.Shape.ADVICE : Section.Shape.TABLE;
        panels.add(Section.Panel.of(commands ? Section.Shape.COMMANDS : shape, table));
      }
      List<Diagnostic> ofCurves =
          reuse.caveats().stream().filter(caveat -> !caveats.contains(caveat)).toList();
      first.add(
          new Section.Panel(
              Section.Shape.CURVE, curves(reuse.data().get(), ofCurves), Optional.of(caches())));
      first.add(Section.Panel.of(Section.Shape.CHOICE, causes(arrays.data().get())));
      panels.addAll(0, first);
      caveats.addAll(advised.caveats());
    }
    panels.add(own(Section.Shape.FOLDED, report(PAIRS, Key.ROUTINE, Key.ARRAY).full()));
    return new Section(ID, "Memory", List.of(), panels, caveats.stream().distinct().toList());
  }

  /** Two to each doubling, from the first level's. */
  private String sizes() {
    long first = data.profile().run().simulatedCaches().get(0).bytes();
    return LongStream.iterate(
            first, size -> size == first || size <= LARGEST_CACHE, size -> 2 * size)
        .flatMap(size -> LongStream.of(size, size + size / 2))
        .mapToObj(Long::toString)
        .collect(Collectors.joining(","));
  }

  /** From a row for each loop and size, to a row for each size with a column for each loop. */
  private static Table curves(Table reuse, List<Diagnostic> caveats) {
    List<String> names = reuse.columns().stream().map(Column::name).toList();
    List<Column> columns =
        new ArrayList<>(List.of(Column.of("size of the cache", Column.Role.KEY)));
    Map<Cell, List<Cell>> bySize = new LinkedHashMap<>();
    for (List<Cell> row : reuse.rows()) {
      Cell size = row.get(names.indexOf("cache_bytes"));
      List<Cell> cells = bySize.computeIfAbsent(size, unseen -> new ArrayList<>(List.of(size)));
      cells.add(row.get(names.indexOf("misses")));
      if (cells.size() > columns.size()) {
        String routine =
            row.get(names.indexOf("routine")) instanceof Cell.Text text ? text.text() : "";
        String line =
            row.get(names.indexOf("line")) instanceof Cell.Whole whole ? ":" + whole.value() : "";
        columns.add(Column.of(routine + line, Column.Role.FIGURE));
      }
    }
    return new Table(
        "Misses by the size of the cache (simulated, estimated)",
        columns,
        List.copyOf(bySize.values()),
        Stream.concat(
                Stream.of(
                    "The marks are the recording machine's caches, and the simulated ones where"
                        + " those differ."),
                caveats.stream().map(Diagnostic::text))
            .toList());
  }

  private Table caches() {
    Run run = data.profile().run();
    Map<Long, String> marks = new TreeMap<>();
    for (CacheLevel cache :
        Stream.concat(run.host().caches().stream(), run.simulatedCaches().stream()).toList()) {
      if (Cause.LEVELS.contains(cache.name())) {
        boolean real =
            run.host().caches().stream()
                .anyMatch(own -> own.name().equals(cache.name()) && own.bytes() == cache.bytes());
        marks.putIfAbsent(cache.bytes(), (real ? "" : "simulated ") + cache.name());
      }
    }
    return new Table(
        "",
        List.of(Column.of("cache", Column.Role.KEY), Column.of("bytes", Column.Role.FIGURE)),
        marks.entrySet().stream()
            .map(mark -> List.of(Cell.of(mark.getValue()), new Cell.Whole(mark.getKey())))
            .toList(),
        List.of());
  }

  /** Each array's misses of each level, by cause. */
  private Table causes(Table arrays) {
    List<String> names = arrays.columns().stream().map(Column::name).toList();
    List<Column> columns =
        new ArrayList<>(
            List.of(Column.of("level", Column.Role.KEY), Column.of("array", Column.Role.KEY)));
    List<String> meanings = new ArrayList<>();
    for (Cause cause : Cause.values()) {
      columns.add(Column.of(cause.word(), Column.Role.BAR));
      meanings.add(cause.word() + ": " + cause.about() + ".");
    }
    List<List<Cell>> rows = new ArrayList<>();
    for (String level : Cause.LEVELS) {
      List<Integer> indexes =
          Stream.concat(Stream.of("array"), Cause.columns(level).stream())
              .map(names::indexOf)
              .toList();
      if (!indexes.contains(-1)) {
        arrays
            .rows()
            .forEach(
                row ->
                    rows.add(
                        Stream.concat(Stream.of(Cell.of(level)), indexes.stream().map(row::get))
                            .toList()));
      }
    }
    return new Table(
        "Why each array misses (simulated)", columns, rows, List.of(String.join(" ", meanings)));
  }
}
