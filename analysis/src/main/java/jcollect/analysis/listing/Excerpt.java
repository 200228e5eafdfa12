package jcollect.analysis.listing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import jcollect.analysis.source.Definition;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Outline;

/**
 * Chooses the lines of a file that are worth showing: hot loops, hottest first, while there is
 * room.
 */
public final class Excerpt {
  private static final int WHOLE_LOOP_LINES = 30;
  private static final int ROOM = 60;
  private static final double LEAST_SHARE = 0.01;
  private static final int TAB_STOP = 8;

  private final Outline outline;
  private final int context;
  private final BitSet lines = new BitSet();

  public Excerpt(Outline outline, int context) {
    this.outline = outline;
    this.context = context;
  }

  /**
   * Adds the lines that have most heat, with what is needed to understand them.
   *
   * @param most how many loops or loose lines to add, or 0 for all; absent for as many as fit
   */
  public void addHottest(Map<Integer, Double> heatByLine, OptionalInt most) {
    Map<Integer, List<Integer>> spots = new TreeMap<>();
    heatByLine.forEach(
        (line, heat) -> {
          if (line > 0 && heat > 0) {
            spots
                .computeIfAbsent(
                    outline.loopAt(line).map(Loop::line).orElse(line), start -> new ArrayList<>())
                .add(line);
          }
        });
    ToDoubleFunction<List<Integer>> heatOf =
        spot -> spot.stream().mapToDouble(line -> heatByLine.getOrDefault(line, 0.0)).sum();
    double least =
        most.isPresent() ? 0 : LEAST_SHARE * spots.values().stream().mapToDouble(heatOf).sum();
    int taken = 0;
    for (List<Integer> spot :
        spots.values().stream().sorted(Comparator.comparingDouble(heatOf).reversed()).toList()) {
      boolean full = most.isPresent() ? taken == most.getAsInt() : lines.cardinality() >= ROOM;
      if (taken > 0 && (full || heatOf.applyAsDouble(spot) < least)) {
        break;
      }
      spot.sort(
          Comparator.comparing((Integer line) -> heatByLine.getOrDefault(line, 0.0)).reversed());
      for (int line : spot) {
        if (line == spot.get(0)
            || most.isPresent()
            || (lines.cardinality() < ROOM + WHOLE_LOOP_LINES
                && heatByLine.getOrDefault(line, 0.0) >= least)) {
          addAround(line);
        }
      }
      taken++;
    }
  }

  /** Adds a line with its context, its loop if that is short, and the heads of all that hold it. */
  public void addAround(int line) {
    Optional<Loop> whole =
        outline.loopAt(line).filter(loop -> loop.lastLine() - loop.line() < WHOLE_LOOP_LINES);
    int first = whole.map(Loop::firstLine).orElse(line) - context;
    int last = whole.map(Loop::lastLine).orElse(line) + context;
    Optional<Definition> routine = outline.routineAt(line);
    int end =
        Math.min(
            outline.lineCount(), Math.min(last, routine.map(Definition::lastLine).orElse(last)));
    IntStream.rangeClosed(Math.max(first, routine.map(Definition::line).orElse(1)), end)
        .filter(near -> !outline.isLeftOut(near))
        .forEach(lines::set);
    outline.loopsAround(line).forEach(loop -> add(loop.firstLine(), loop.line()));
    routine.ifPresent(definition -> add(definition.line(), definition.line()));
  }

  public void add(int first, int last) {
    int end = Math.min(last, outline.lineCount());
    if (first <= end) {
      lines.set(Math.max(1, first), end + 1);
    }
  }

  /** In order. A gap of one line is filled, since its mark would take as much room. */
  public int[] lines() {
    BitSet shown = (BitSet) lines.clone();
    lines.stream()
        .filter(line -> lines.get(line + 2) && !outline.isLeftOut(line + 1))
        .forEach(line -> shown.set(line + 1));
    return shown.stream().toArray();
  }

  /** A line with its tabs turned to spaces, as an editor shows it. */
  public static String expand(String text) {
    StringBuilder expanded = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '\t') {
        expanded.append(" ".repeat(TAB_STOP - expanded.length() % TAB_STOP));
      } else if (text.charAt(i) != '\f') {
        expanded.append(text.charAt(i));
      }
    }
    return expanded.toString().stripTrailing();
  }

  public static int indent(String expanded) {
    return expanded.length() - expanded.stripLeading().length();
  }
}
