package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.match.Alignment.Span;
import jcollect.analysis.match.Alignment.Step;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.analysis.source.Definition;
import jcollect.analysis.source.Loop;
import org.jspecify.annotations.Nullable;

/** One routine's lines in one file, followed from side to side. */
public final class Passage {
  private static final Pattern CLOSER =
      Pattern.compile("(?i)[{};]*+|\\d*+(enddo\\w*+|continue|endif)|\\}?else\\{?");

  private final int number;
  private final List<Dataset> sides;
  private final List<List<Row>> rows = new ArrayList<>();
  private final String[] files;
  private final String[] buildIds;
  private final int[] firstLines;
  private final int[] lastLines;

  /** By side, how far its lines lie below those of the first side that has it. */
  private final int[] shifts;

  private final boolean byLoop;
  private final BitSet lacksText = new BitSet();
  private boolean coarse;
  private @Nullable Way way;
  private @Nullable Blocks blocks;

  private enum Way {
    /** Its lines have only moved together, if at all. */
    BY_NUMBER,
    BY_TEXT,
    /** A text is missing or wrong, and nothing shows that the lines stayed where they were. */
    AS_A_WHOLE
  }

  Passage(int number, List<Dataset> sides, boolean byLoop) {
    this.number = number;
    sides.forEach(side -> rows.add(new ArrayList<>()));
    this.sides = sides;
    this.byLoop = byLoop;
    files = new String[sides.size()];
    buildIds = new String[sides.size()];
    firstLines = new int[sides.size()];
    lastLines = new int[sides.size()];
    shifts = new int[sides.size()];
    Arrays.fill(files, "");
  }

  void add(int side, Row row) {
    int line = row.frame().line();
    rows.get(side).add(row);
    files[side] = row.frame().file();
    buildIds[side] = row.module().buildId();
    firstLines[side] =
        firstLines[side] == 0 || (line > 0 && line < firstLines[side]) ? line : firstLines[side];
    lastLines[side] = Math.max(lastLines[side], line);
  }

  /** Empty where the routine has no counts. */
  public String file(int side) {
    return files[side];
  }

  /** A side's own counts, before any lines are joined. */
  public Map<Integer, Counts> countsByLine(int side) {
    Map<Integer, Counts> counts = new TreeMap<>();
    rows.get(side)
        .forEach(
            row ->
                counts
                    .computeIfAbsent(row.frame().line(), line -> sides.get(side).newCounts())
                    .add(row.counts()));
    return counts;
  }

  int number() {
    return number;
  }

  boolean isFollowed() {
    return way != Way.AS_A_WHOLE;
  }

  /** The lines of the routine's definition, or else of its whole file. */
  public Optional<Span> span(int side) {
    return sides
        .get(side)
        .outlines()
        .of(files[side])
        .filter(outline -> !lacksText.get(side))
        .map(
            outline -> {
              Optional<Definition> first = outline.routineAt(firstLines[side]);
              Optional<Definition> last = outline.routineAt(lastLines[side]);
              return first.isPresent() && last.isPresent()
                  ? new Span(
                      outline,
                      first.get().line(),
                      Math.max(first.get().lastLine(), last.get().lastLine()))
                  : new Span(outline, 1, outline.lineCount());
            });
  }

  /** Whether the texts that have been matched so far had too many edits to follow each. */
  boolean isCoarse() {
    return coarse;
  }

  /** Absent unless both sides have the text. */
  public Optional<Alignment> alignment(int before, int after) {
    return spans(before, after).map(spans -> Alignment.of(spans.get(0), spans.get(1)));
  }

  /** A whole file cannot be set against one routine of it. */
  private Optional<List<Span>> spans(int before, int after) {
    List<Span> spans = Stream.of(span(before), span(after)).flatMap(Optional::stream).toList();
    boolean whole =
        spans.stream()
            .anyMatch(span -> span.first() == 1 && span.last() == span.outline().lineCount());
    return spans.size() < 2
        ? Optional.empty()
        : Optional.of(
            whole
                ? spans.stream()
                    .map(span -> new Span(span.outline(), 1, span.outline().lineCount()))
                    .toList()
                : spans);
  }

  /** The block that a row belongs to. Ask once all rows are added. */
  Blocks.Block block(int side, Row row, SameText sameText) {
    if (way == null) {
      way = chooseWay(sameText);
    }
    int line = row.frame().line();
    int end = row.loop().map(Loop::lastLine).orElse(line);
    if (way == Way.BY_TEXT) {
      Blocks all = blocks();
      return all.of(all.node(side, line, end));
    }
    boolean whole = way == Way.AS_A_WHOLE;
    Blocks.Block block =
        new Blocks.Block(whole || line == 0 ? 0 : line - shifts[side], files.length);
    for (int each : present()) {
      int shift = line == 0 ? 0 : shifts[each] - shifts[side];
      block.include(
          each, whole ? firstLines[each] : line + shift, whole ? lastLines[each] : end + shift);
    }
    block.edited = whole;
    return block;
  }

  private int[] present() {
    int[] present = new int[files.length];
    int count = 0;
    for (int side = 0; side < files.length; side++) {
      present[count] = side;
      count += rows.get(side).isEmpty() ? 0 : 1;
    }
    return Arrays.copyOf(present, count);
  }

  private Way chooseWay(SameText sameText) {
    int[] present = present();
    int base = present[0];
    int[] found = new int[files.length];
    boolean same = true;
    for (int i = 1; i < present.length && same; i++) {
      int side = present[i];
      if (buildIds[side].isEmpty() || !buildIds[side].equals(buildIds[base])) {
        OptionalInt shift =
            sameText
                .of(base, files[base], side, files[side])
                .shift(
                    firstLines[base], lastLines[base], firstLines[side], lastLines[side], !byLoop);
        same = shift.isPresent();
        found[side] = shift.orElse(0);
      }
    }
    if (same || Arrays.stream(lastLines).allMatch(line -> line == 0)) {
      System.arraycopy(found, 0, shifts, 0, shifts.length);
      return Way.BY_NUMBER;
    }
    for (int side : present) {
      lacksText.set(side, !sameText.isOwn(side, files[side]));
    }
    return lacksText.isEmpty() ? Way.BY_TEXT : Way.AS_A_WHOLE;
  }

  private Blocks blocks() {
    if (blocks == null) {
      Blocks all = new Blocks(files.length);
      int[] present = present();
      for (int i = 1; i < present.length; i++) {
        int[] pair = {present[0], present[i]};
        all.join(all.node(pair[0], 0, 0), all.node(pair[1], 0, 0), false);
        List<Span> spans = spans(pair[0], pair[1]).orElseThrow();
        Alignment alignment = Alignment.of(spans.get(0), spans.get(1));
        coarse |= alignment.isCoarse();
        List<Step> steps = alignment.steps();
        for (Step step : steps) {
          if (byLoop) {
            joinLoops(step, pair, spans, all);
          } else {
            joinLines(step, pair, all);
          }
        }
        if (byLoop) {
          joinNests(steps, pair, spans, all);
        }
      }
      blocks = all;
    }
    return blocks;
  }

  private static void joinLines(Step step, int[] pair, Blocks all) {
    List<Integer> nodes = new ArrayList<>();
    step.before().forEach(line -> nodes.add(all.node(pair[0], line, line)));
    step.after().forEach(line -> nodes.add(all.node(pair[1], line, line)));
    // Lines that are only added, or only removed, have nothing to be lumped with.
    if (!step.before().isEmpty() && !step.after().isEmpty()) {
      nodes.forEach(node -> all.join(node, nodes.get(0), step.edited()));
    }
  }

  /** Joins the loops whose first lines are the same, or replace one another. */
  private static void joinLoops(Step step, int[] pair, List<Span> spans, Blocks all) {
    List<Integer> before =
        heads(step.before(), spans.get(0)).map(loop -> node(pair[0], loop, all)).toList();
    List<Integer> after =
        heads(step.after(), spans.get(1)).map(loop -> node(pair[1], loop, all)).toList();
    if (!before.isEmpty() && !after.isEmpty()) {
      Stream.concat(before.stream(), after.stream())
          .forEach(node -> all.join(node, before.get(0), step.edited()));
    }
  }

  /**
   * A loop whose first line was written or rewritten takes in the loops that it holds, and those
   * that hold its statements on the other side. So a tiled nest is one block with the plain one.
   */
  private static void joinNests(List<Step> steps, int[] pair, List<Span> spans, Blocks all) {
    for (int own = 0; own < 2; own++) {
      Span span = spans.get(own);
      Loop rewritten = null;
      for (Step step : steps) {
        for (int line : own == 0 ? step.before() : step.after()) {
          Optional<Loop> head = heads(List.of(line), span).findFirst();
          if (rewritten == null || !rewritten.holds(line)) {
            rewritten = step.edited() ? head.orElse(null) : null;
          }
          if (rewritten == null) {
            continue;
          }
          int nest = node(pair[own], rewritten, all);
          if (head.isPresent() && head.get().line() != rewritten.line()) {
            all.join(nest, node(pair[own], head.get(), all), true);
          }
          if (!step.edited() && !CLOSER.matcher(span.text(line)).matches()) {
            int other = pair[1 - own];
            Optional<Loop> there =
                spans
                    .get(1 - own)
                    .outline()
                    .loopAt((own == 0 ? step.after() : step.before()).get(0));
            all.join(
                nest,
                there.map(loop -> node(other, loop, all)).orElseGet(() -> all.node(other, 0, 0)),
                true);
          }
        }
      }
    }
  }

  private static Stream<Loop> heads(List<Integer> lines, Span span) {
    return lines.stream()
        .flatMap(line -> span.outline().loopAt(line).filter(loop -> loop.line() == line).stream());
  }

  private static int node(int side, Loop loop, Blocks all) {
    return all.node(side, loop.line(), loop.lastLine());
  }
}
