package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.listing.Excerpt;
import jcollect.analysis.match.Alignment;
import jcollect.analysis.match.Alignment.Span;
import jcollect.analysis.match.Alignment.Step;
import jcollect.analysis.match.Group;
import jcollect.analysis.match.Passage;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Cell;
import jcollect.analysis.verdict.Change;

/** One routine's edit as a diff, with each side's counts and the remarks that came or went. */
final class SourceDiff {
  private static final int CONTEXT = 2;
  private static final int SHORT_LOOP = 15;
  private static final double LEAST_SHARE = 0.02;

  /** A line of the diff. A side that does not have it has line 0. */
  private record Line(int before, int after) {
    int on(int side) {
      return side == 0 ? before : after;
    }
  }

  private final SampleComparison comparison;
  private final FigureQuantity quantity;
  private final Group routine;
  private final Passage passage;
  private final List<Map<Integer, Counts>> counts = new ArrayList<>();
  private final Map<Line, RemarkChanges> remarks = new HashMap<>();

  private SourceDiff(
      SampleComparison comparison, FigureQuantity quantity, Group routine, Passage passage) {
    this.comparison = comparison;
    this.quantity = quantity;
    this.routine = routine;
    this.passage = passage;
    for (int side = 0; side < 2; side++) {
      counts.add(passage.countsByLine(side));
    }
  }

  /** Absent if neither profile has the routine's text. */
  static Optional<RoutineDiff> of(
      SampleComparison comparison, FigureQuantity quantity, Group routine) {
    Map<Passage, Double> weights = new LinkedHashMap<>();
    for (Group line : comparison.matching.within(routine, List.of(Key.LINE))) {
      weights.merge(
          line.passage().orElseThrow(),
          quantity.value(0, line) + quantity.value(1, line),
          Double::sum);
    }
    return weights.entrySet().stream()
        .filter(each -> each.getKey().span(0).isPresent() || each.getKey().span(1).isPresent())
        .max(Map.Entry.comparingByValue())
        .map(each -> new SourceDiff(comparison, quantity, routine, each.getKey()).build());
  }

  private RoutineDiff build() {
    Optional<Alignment> alignment = passage.alignment(0, 1);
    List<Line> lines = alignment.map(SourceDiff::lines).orElseGet(this::linesOfOneSide);
    placeRemarks(lines);
    BitSet shown = choose(lines, alignment.isPresent());
    int dedent =
        shown.stream().map(index -> Excerpt.indent(text(lines.get(index)))).min().orElse(0);
    List<RoutineDiff.Row> rows = new ArrayList<>();
    for (int index : shown.stream().toArray()) {
      Line line = lines.get(index);
      if (!rows.isEmpty() && !shown.get(index - 1)) {
        rows.add(RoutineDiff.Row.GAP);
      }
      String text = text(line).substring(dedent);
      RoutineDiff.Kind kind =
          alignment.isEmpty() || (line.before() > 0 && line.after() > 0)
              ? RoutineDiff.Kind.KEPT
              : line.after() == 0 ? RoutineDiff.Kind.REMOVED : RoutineDiff.Kind.ADDED;
      rows.add(
          new RoutineDiff.Row(
              kind,
              List.of(count(0, line), count(1, line)),
              List.of(line.before(), line.after()),
              text,
              0));
      RemarkChanges changes = remarks.get(line);
      if (changes != null) {
        rows.add(
            RoutineDiff.Row.without(
                changes.missed() ? RoutineDiff.Kind.MISSED : RoutineDiff.Kind.REMARK,
                changes.text(),
                Excerpt.indent(text)));
      }
    }
    Change change = comparison.judge(quantity, comparison.by(Key.ROUTINE)).of(routine);
    String title =
        routine.latest().frame().routine()
            + ": "
            + quantity.name()
            + " from "
            + quantity.format(change.before())
            + " to "
            + quantity.format(change.after())
            + (change.evidence().isEmpty()
                ? ""
                : ", " + Percent.change(change) + ", " + change.verdict().word())
            + " ("
            + quantity.basis()
            + ")";
    return new RoutineDiff(
        title,
        passage.file(passage.span(1).isPresent() ? 1 : 0),
        rows,
        footnotes(lines, alignment.isPresent()));
  }

  private List<String> footnotes(List<Line> lines, boolean aligned) {
    List<String> notes = new ArrayList<>();
    if (!aligned) {
      notes.add(
          "Only "
              + comparison.sides.get(passage.span(0).isPresent() ? 0 : 1).name()
              + " has counts in this text.");
    } else if (lines.stream().allMatch(line -> line.before() > 0 && line.after() > 0)) {
      notes.add("Its code was not edited.");
    }
    return notes;
  }

  private static List<Line> lines(Alignment alignment) {
    List<Line> lines = new ArrayList<>();
    for (Step step : alignment.steps()) {
      if (step.edited()) {
        step.before().forEach(line -> lines.add(new Line(line, 0)));
        step.after().forEach(line -> lines.add(new Line(0, line)));
      } else {
        lines.add(new Line(step.before().get(0), step.after().get(0)));
      }
    }
    return lines;
  }

  private List<Line> linesOfOneSide() {
    int side = passage.span(0).isPresent() ? 0 : 1;
    return passage.span(side).orElseThrow().codeLines().stream()
        .map(line -> side == 0 ? new Line(line, 0) : new Line(0, line))
        .toList();
  }

  private void placeRemarks(List<Line> lines) {
    for (Group loop : comparison.matching.within(routine, List.of(Key.LOOP))) {
      int side = loop.firstLine(1) > 0 ? 1 : 0;
      RemarkChanges changes = RemarkChanges.of(comparison, loop);
      if (!changes.text().isEmpty()
          && loop.firstLine(side) > 0
          && loop.passage().orElseThrow().file(side).equals(passage.file(side))) {
        lines.stream()
            .filter(line -> line.on(side) == loop.firstLine(side))
            .findFirst()
            .ifPresent(line -> remarks.put(line, changes));
      }
    }
  }

  /** Edits, changed remarks, and hot lines with the loops around them. */
  private BitSet choose(List<Line> lines, boolean aligned) {
    List<BitSet> wanted = List.of(hotLines(0), hotLines(1));
    BitSet shown = new BitSet();
    shown.set(0, Math.min(1, lines.size()));
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      if ((aligned && (line.before() == 0 || line.after() == 0)) || remarks.containsKey(line)) {
        shown.set(Math.max(0, i - CONTEXT), Math.min(lines.size(), i + CONTEXT + 1));
      } else if (wanted.get(0).get(line.before()) || wanted.get(1).get(line.after())) {
        shown.set(i);
      }
    }
    return shown;
  }

  private BitSet hotLines(int side) {
    BitSet hot = new BitSet();
    double least = LEAST_SHARE * quantity.value(side, routine);
    for (Map.Entry<Integer, Counts> each : counts.get(side).entrySet()) {
      Optional<Span> span = passage.span(side);
      int line = each.getKey();
      if (span.isPresent()
          && line > 0
          && line <= span.get().last()
          && quantity.valueOf(side, each.getValue()) > least) {
        hot.set(line);
        span.get()
            .outline()
            .loopsAround(line)
            .forEach(
                loop ->
                    hot.set(
                        loop.line(),
                        (loop.lastLine() - loop.line() < SHORT_LOOP ? loop.lastLine() : loop.line())
                            + 1));
      }
    }
    return hot;
  }

  private String text(Line line) {
    int side = line.after() > 0 ? 1 : 0;
    return Excerpt.expand(
        comparison
            .sides
            .get(side)
            .data()
            .outlines()
            .of(passage.file(side))
            .orElseThrow()
            .text(line.on(side)));
  }

  private Cell.Text count(int side, Line line) {
    Counts own = line.on(side) == 0 ? null : counts.get(side).get(line.on(side));
    double value = own == null ? 0 : quantity.valueOf(side, own);
    return value == 0 ? RoutineDiff.Row.NO_COUNT : new Cell.Text(quantity.format(value), value);
  }
}
