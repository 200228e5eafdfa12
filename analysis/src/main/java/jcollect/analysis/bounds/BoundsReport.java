package jcollect.analysis.bounds;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.MissCosts;
import jcollect.analysis.query.Row;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Positions;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.SystemTime;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.Speeds;

/** {@code jprof bounds}: what holds each hot loop or routine back. */
public final class BoundsReport {

  private static final double LEAST_SHARE = 0.01;
  private static final double LEAST_SHARE_OF_THE_KERNEL = 0.1;
  private static final int ROWS = 10;
  private static final int BRIEF_ROWS = 6;
  private static final String HEADROOM =
      "headroom: how many times faster it could at best be, with all its data in L1D and all its"
          + " arithmetic in the widest vectors.";

  private final ProfileReport report;
  private final Meter meter;
  private final Key key;
  private final List<Line> lines = new ArrayList<>();

  /** One row. That of the kernel's time has no load. */
  public record Line(Frame frame, String module, double time, Bound bound, Optional<Load> load) {
    double of(ToDoubleFunction<Load> figure) {
      return load.isPresent() ? figure.applyAsDouble(load.get()) : Double.NaN;
    }

    /** Over the link of its level, or else over memory's. */
    double bytes() {
      int level = Speeds.LEVELS.indexOf(bound.level());
      return of(
          own ->
              own.bytes(
                  level < 0 || bound.kind() == Bound.Kind.SHARING ? MissCosts.MEMORY : level));
    }
  }

  /** Takes a report without {@code -sort}. */
  public BoundsReport(ProfileReport report, Key key) {
    this.report = report;
    this.key = key;
    meter = new Meter(report);
    Dataset data = report.data();
    OptionalInt top = report.view().top();
    if (data.profile().hasOnlyTotals()) {
      Load load = meter.load(data.total(), new BitSet());
      lines.add(
          new Line(
              Frame.named("total", "total"), "", load.time(), load.bound(), Optional.of(load)));
    } else {
      double least = top.isPresent() || !report.view().routine().isEmpty() ? 0 : LEAST_SHARE;
      meter
          .rows(key, least, top.orElse(ROWS))
          .forEach(each -> lines.add(lineOf(each.row(), each.load())));
    }
    double kernel = SystemTime.ofProgram(data).orElse(0);
    if (kernel >= LEAST_SHARE_OF_THE_KERNEL * meter.runSeconds()
        && kernel > 0
        && report.view().routine().isEmpty()) {
      String evidence =
          "The kernel works for the program: on page faults, or in system calls. jcollect -elapsed"
              + " shows where, and -event PAGE_FAULTS which it is.";
      Frame frame = Frame.named(CodeModule.KERNEL, CodeModule.KERNEL);
      lines.add(
          new Line(frame, "", kernel, Bound.of(Bound.Kind.SYSTEM, "", evidence), Optional.empty()));
      lines.sort(Sorting.largestFirst(Line::time));
    }
  }

  /** Reads the word of {@code -by}. */
  public static Key key(String word) {
    return Key.parse(word, List.of(Key.LOOP, Key.ROUTINE)).contains(Key.LOOP)
        ? Key.LOOP
        : Key.ROUTINE;
  }

  private Line lineOf(Row row, Load load) {
    double kernel = MissCosts.orNone(load.figure(Measure.SYSTEM_TIME));
    Frame frame = row.frame();
    if (row.module().kind() == ModuleKind.KERNEL || kernel > load.time()) {
      Bound system = Bound.of(Bound.Kind.SYSTEM, "", "Most of its time is the kernel's.");
      return new Line(frame, row.module().path(), load.time() + kernel, system, Optional.empty());
    }
    return new Line(frame, row.module().path(), load.time(), load.bound(), Optional.of(load));
  }

  /** Slowest first. */
  public List<Line> lines() {
    return lines;
  }

  /** Takes the column to sort by, or empty text. */
  public Report full(String sort) {
    List<Line> sorted =
        Sorting.first(forPrograms().sorted(lines, sort), report.view().top().orElse(0));
    List<Diagnostic> caveats = new ArrayList<>();
    if (meter.timeBasis().isEmpty()) {
      caveats.add(
          Diagnostic.warning(
              "The profile has no time in seconds. jcollect -dcache -time records it beside the"
                  + " misses."));
    }
    if (lines.stream()
        .anyMatch(line -> Double.isFinite(line.of(Load::flops)) || Double.isFinite(line.bytes()))) {
      caveats.addAll(meter.caveats());
    }
    return report.briefly(
        () -> List.of(forPeople(sorted)), () -> forPrograms().build("", sorted, 0), caveats);
  }

  private String basisOf(Line line) {
    return line.load.isEmpty() && line.module.isEmpty() ? "measured" : meter.timeBasis();
  }

  private TableBuilder<Line> forPrograms() {
    return new TableBuilder<Line>(false)
        .key("routine", line -> line.frame.routine())
        .key("file", line -> line.frame.file())
        .line("line", line -> key == Key.LOOP ? line.frame.line() : 0)
        .seconds("time", Line::time)
        .detail("time_basis", this::basisOf)
        .detail("bound", line -> line.bound.kind().word())
        .detail("level", line -> line.bound.level())
        .detail("detail", line -> line.bound.evidence())
        .real("headroom", line -> line.of(Load::headroom))
        .count("flops", line -> Math.rint(line.of(Load::flops)))
        .count("bytes", line -> Math.rint(line.bytes()))
        .real("bandwidth", line -> line.bytes() / line.of(Load::firmTime))
        .real("intensity", line -> line.of(Load::flops) / line.bytes())
        .detail("kind", line -> line.bound.core().map(core -> core.words).orElse(""))
        .real("share", line -> line.time / meter.runSeconds())
        .real("trips", line -> line.of(load -> load.mix().trips()))
        .count("vector_bits", line -> line.of(load -> load.mix().vectorBits()))
        .detail("basis", line -> RunFacts.basis(report.data()));
  }

  private TableBuilder<Line> timed() {
    TableBuilder<Line> table =
        new TableBuilder<Line>(true)
            .about(line -> Referent.at(line.frame))
            .key("routine", line -> line.frame.routine());
    if (key == Key.LOOP) {
      table.key("loop", line -> line.frame.line() > 0 ? Positions.of(line.frame) : "");
    }
    return table
        .seconds(meter.isModelled() ? Measure.MODEL_TIME : "time", Line::time)
        .share("share", line -> line.time / meter.runSeconds());
  }

  /** The slowest few, without their evidence. Absent if none has a known bound. */
  public Optional<Table> brief() {
    return lines.stream().allMatch(line -> line.bound.kind() == Bound.Kind.UNKNOWN)
        ? Optional.empty()
        : Optional.of(
            timed()
                .detail("held back by", line -> line.bound.phrase())
                .figure("headroom", line -> times(line.of(Load::headroom)))
                .build(
                    "Hot loops (time: "
                        + meter.timeBasis()
                        + "; counts: "
                        + RunFacts.basis(report.data())
                        + ")",
                    Sorting.first(lines, BRIEF_ROWS),
                    0,
                    HEADROOM));
  }

  private Table forPeople(List<Line> sorted) {
    return timed()
        .figure("bound", line -> Cell.of(line.bound.kind().word()))
        .figure("level", line -> new Cell.Text(line.bound.level()))
        .figure("headroom", line -> times(line.of(Load::headroom)))
        .add("evidence", Column.Role.PROSE, line -> Cell.of(line.bound.evidence()))
        .build(
            "What holds each " + key.word() + " back (" + RunFacts.basis(report.data()) + ")",
            sorted,
            0,
            sorted.isEmpty() ? "Nothing was recorded." : HEADROOM);
  }

  private static Cell times(double factor) {
    return Double.isNaN(factor)
        ? Cell.MISSING
        : Cell.of(String.format(Locale.ROOT, factor < 10 ? "%.1fx" : "%.0fx", factor), factor);
  }
}
