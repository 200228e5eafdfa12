package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import jcollect.analysis.advice.AdvicePatch;
import jcollect.analysis.advice.AdviceReport;
import jcollect.analysis.advice.ReuseReport;
import jcollect.analysis.parse.Project;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Run;

/** The view of a profile with arrays: advice and its patch, working sets, causes, and arrays. */
final class MemorySection {
  private static final int ADVICE = 5;
  private static final int FINDINGS = 2;
  private static final int CURVES = 5;
  private static final int PAIRS = 300;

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
    List<Finding> findings = new ArrayList<>();
    advice.ifPresent(
        report -> {
          List<Table> tables = report.full().tables().get();
          for (int i = 0; i < Math.min(FINDINGS, report.pieces().size()); i++) {
            Finding.Target piece = new Finding.InTable(ID, tables.get(i).title());
            findings.add(new Finding("Advice", report.pieces().get(i).heading() + ".", piece));
          }
        });
    return findings;
  }

  private ProfileReport report(int top, Key... keys) {
    View view = subject.selection().whole("", OptionalInt.of(top));
    return subject.selecting(view.withKeys(List.of(keys))).report();
  }

  /** The totals come first in a report, and its own table last. */
  private static Section.Panel own(Section.Shape shape, Report report) {
    List<Table> tables = report.tables().get();
    return Section.Panel.of(shape, tables.get(tables.size() - 1));
  }

  Section build() {
    ProfileReport byArray = report(0, Key.ARRAY);
    Report arrays = byArray.full();
    List<Section.Panel> panels = new ArrayList<>();
    List<Diagnostic> caveats = new ArrayList<>(arrays.caveats());
    advice.ifPresent(
        report -> {
          Report advised = report.full();
          addAdvice(report, advised.tables().get(), panels);
          caveats.addAll(advised.caveats());
          ReuseReport reuse = new ReuseReport(report(CURVES), "");
          panels.add(
              new Section.Panel(
                  Section.Shape.CURVE, curves(reuse, caveats), Optional.of(caches())));
          panels.add(
              own(Section.Shape.TABLE, new ReuseReport(subject.withUsualRows().report(), "").full())
                  .titled(
                      "Working sets, and misses by the size of the cache (simulated, estimated)"));
          panels.add(Section.Panel.of(Section.Shape.CHOICE, causes(byArray)));
        });
    panels.add(own(Section.Shape.TABLE, arrays));
    panels.add(own(Section.Shape.FOLDED, report(PAIRS, Key.ROUTINE, Key.ARRAY).full()));
    return new Section(ID, "Memory", List.of(), panels, caveats.stream().distinct().toList());
  }

  /** Its pieces, their patch, the commands that check it, and then the report's other tables. */
  private void addAdvice(AdviceReport report, List<Table> tables, List<Section.Panel> panels) {
    List<AdviceReport.Piece> pieces = report.pieces();
    for (int i = 0; i < pieces.size(); i++) {
      Optional<Frame> place = Optional.of(pieces.get(i).place());
      panels.add(
          new Section.Panel(Section.Shape.ADVICE, tables.get(i), Optional.empty(), place, ""));
    }
    if (!pieces.isEmpty()) {
      panels.add(patch());
    }
    report
        .checkingCommands()
        .ifPresent(table -> panels.add(Section.Panel.of(Section.Shape.COMMANDS, table)));
    for (Table table : tables.subList(pieces.size(), tables.size())) {
      if (!report.checkingCommands().equals(Optional.of(table))) {
        panels.add(
            Section.Panel.of(
                table.rows().isEmpty() ? Section.Shape.ADVICE : Section.Shape.TABLE, table));
      }
    }
  }

  /** What {@code jprof advise -patch} prints, or why there is none. */
  private Section.Panel patch() {
    List<String> notes = new ArrayList<>();
    String text = "";
    if (data.profile().sources().isEmpty()) {
      notes.add("There is no patch, since the page holds no source.");
    } else {
      try {
        Project project = subject.origin().project(data.profile().run().folder());
        AdvicePatch patch = new AdvicePatch(report(ADVICE), subject.name(), project);
        text = patch.text();
        patch.notes().stream()
            .filter(note -> note.level() == Diagnostic.Level.NOTE)
            .forEach(note -> notes.add(note.text()));
      } catch (UserError e) {
        notes.add("There is no patch: " + e.observed() + ".");
      }
    }
    Table table = Table.saying("The advice as a patch", notes.toArray(String[]::new));
    return new Section.Panel(Section.Shape.PATCH, table, Optional.empty(), Optional.empty(), text);
  }

  /** Takes the caveats that the section has already. */
  private static Table curves(ReuseReport reuse, List<Diagnostic> known) {
    List<String> notes = new ArrayList<>();
    notes.add(
        "The marks are the recording machine's caches, and the simulated ones where those differ.");
    reuse.full().caveats().stream()
        .filter(caveat -> !known.contains(caveat))
        .forEach(caveat -> notes.add(caveat.text()));
    return reuse.curves(notes);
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
    return new TableBuilder<Map.Entry<Long, String>>(true)
        .key("cache", Map.Entry::getValue)
        .figure("bytes", mark -> new Cell.Whole(mark.getKey()))
        .build("", List.copyOf(marks.entrySet()), 0);
  }

  /** Each array's misses of each level, by cause. */
  private Table causes(ProfileReport arrays) {
    record Line(String level, Row row) {}
    List<Line> lines = new ArrayList<>();
    List<Cause> causes = Cause.among(data.measures());
    for (String level : Cause.LEVELS) {
      if (causes.stream().allMatch(cause -> data.findMeasure(cause.column(level)).isPresent())) {
        arrays.rows(List.of(Key.ARRAY)).forEach(row -> lines.add(new Line(level, row)));
      }
    }
    TableBuilder<Line> table = new TableBuilder<>(true);
    table.key("level", Line::level).key("array", line -> line.row.array().name());
    List<String> meanings = new ArrayList<>();
    for (Cause cause : causes) {
      table.add(
          cause.word(),
          Column.Role.BAR,
          line -> {
            int measure = data.findMeasure(cause.column(line.level)).orElseThrow();
            return arrays.figures().get(measure).cell(line.row.counts());
          });
      meanings.add(cause.word() + ": " + cause.about() + ".");
    }
    return table.build(
        "Why each array misses (" + data.simulatedBasis() + ")",
        lines,
        0,
        String.join(" ", meanings));
  }
}
