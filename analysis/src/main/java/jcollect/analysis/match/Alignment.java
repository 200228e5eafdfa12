package jcollect.analysis.match;

import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import jcollect.analysis.source.Outline;

/**
 * Two texts of a routine, side by side. Only what was compiled is compared, without its white
 * space, so the two branches of an {@code #if} differ as an edit would.
 */
public record Alignment(List<Step> steps, boolean isCoarse) {
  /**
   * Texts that differ in more lines than this are one edit, from the first difference to the last.
   */
  public static final int MOST_EDITS = 4000;

  private static final int FURTHEST_SLIDE = 100;

  /**
   * One line that is on both sides, or a run of lines that replaces another. Either may be empty.
   */
  public record Step(boolean edited, List<Integer> before, List<Integer> after) {}

  /** Some lines of a file. */
  public record Span(Outline outline, int first, int last) {
    public List<Integer> codeLines() {
      return IntStream.rangeClosed(first, last).filter(outline::isCode).boxed().toList();
    }

    /** How many loops have just one of their ends within some lines. */
    long loopsCut(int from, int to) {
      return outline.loopsAround(from).stream()
              .filter(loop -> loop.line() < from && loop.lastLine() <= to)
              .count()
          + outline.loopsAround(to).stream()
              .filter(loop -> loop.line() >= from && loop.lastLine() > to)
              .count();
    }

    String text(int line) {
      String text = outline.text(line);
      StringBuilder solid = new StringBuilder(text.length());
      for (int i = 0; i < text.length(); i++) {
        if (text.charAt(i) > ' ') {
          solid.append(text.charAt(i));
        }
      }
      return solid.toString();
    }
  }

  static Alignment of(Span before, Span after) {
    List<Integer> a = before.codeLines();
    List<Integer> b = after.codeLines();
    List<Step> steps = new ArrayList<>();
    int i = 0;
    int j = 0;
    List<String> oldText = a.stream().map(before::text).toList();
    List<String> newText = b.stream().map(after::text).toList();
    List<int[]> edits = new ArrayList<>();
    boolean coarse = false;
    try {
      edits.addAll(edits(oldText, newText));
    } catch (TooDifferent e) {
      coarse = true;
      SameText.Shared ends = SameText.ends(oldText, newText);
      edits.add(
          new int[] {
            ends.head(), ends.tailStart() - 1, ends.head(), ends.tailStart() - 1 + ends.growth()
          });
    }
    edits.add(new int[] {a.size(), a.size(), b.size(), b.size()});
    for (int k = 0; k < edits.size() - 1; k++) {
      int[] edit = edits.get(k);
      int above = edit[0] - (k == 0 ? 0 : edits.get(k - 1)[1]);
      int below = edits.get(k + 1)[0] - edit[1];
      int shift =
          edit[0] == edit[1]
              ? slide(after, b, edit[2], edit[3], above, below)
              : edit[2] == edit[3] ? slide(before, a, edit[0], edit[1], above, below) : 0;
      Arrays.setAll(edit, index -> edit[index] + shift);
    }
    for (int[] edit : edits) {
      while (i < edit[0]) {
        steps.add(new Step(false, List.of(a.get(i++)), List.of(b.get(j++))));
      }
      i = edit[1];
      j = edit[3];
      if (edit[0] < i || edit[2] < j) {
        steps.add(new Step(true, a.subList(edit[0], i), b.subList(edit[2], j)));
      }
    }
    return new Alignment(steps, coarse);
  }

  /** Each is a start and an end in the first text, then in the second. */
  private static List<int[]> edits(List<String> a, List<String> b) {
    // A diff may have several shortest forms, and the choice must not depend on which side is
    // first.
    if (Arrays.compare(a.toArray(String[]::new), b.toArray(String[]::new)) > 0) {
      return edits(b, a).stream()
          .map(edit -> new int[] {edit[2], edit[3], edit[0], edit[1]})
          .toList();
    }
    List<int[]> edits = new ArrayList<>();
    for (Change change : new MyersDiff<String>().computeDiff(a, b, new Limit())) {
      edits.add(
          new int[] {
            change.startOriginal, change.endOriginal, change.startRevised, change.endRevised
          });
    }
    edits.sort(Comparator.<int[]>comparingInt(edit -> edit[0]).thenComparingInt(edit -> edit[2]));
    return edits;
  }

  /**
   * A run of added lines can often lie higher or lower, since loops begin and end alike. Returns
   * the shift, within the unedited lines above and below, that cuts through the fewest loops.
   */
  private static int slide(
      Span span, List<Integer> lines, int start, int end, int above, int below) {
    int highest = 0;
    while (highest < Math.min(above, FURTHEST_SLIDE)
        && span.text(lines.get(start - highest - 1))
            .equals(span.text(lines.get(end - highest - 1)))) {
      highest++;
    }
    int lowest = 0;
    while (lowest < Math.min(below, FURTHEST_SLIDE)
        && span.text(lines.get(start + lowest)).equals(span.text(lines.get(end + lowest)))) {
      lowest++;
    }
    Comparator<Integer> byCuts =
        Comparator.comparingLong(
            shift -> span.loopsCut(lines.get(start + shift), lines.get(end + shift - 1)));
    return IntStream.rangeClosed(-highest, lowest)
        .boxed()
        .min(byCuts.thenComparingInt(Math::abs))
        .orElse(0);
  }

  private static final class TooDifferent extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final class Limit implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int edits, int most) {
      if (edits > MOST_EDITS) {
        throw new TooDifferent();
      }
    }

    @Override
    public void diffEnd() {}
  }
}
