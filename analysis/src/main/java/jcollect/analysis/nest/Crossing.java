package jcollect.analysis.nest;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.source.Loop;

/**
 * What it takes to run an inner loop, or its tiles, outside an outer one. Interchange and tiling
 * both come to that.
 */
public final class Crossing {
  /** From the best to the worst. */
  public enum Verdict {
    ALLOWED,
    UNSURE,
    FORBIDDEN
  }

  private final Nest nest;
  private final SortedSet<Integer> before = new TreeSet<>();
  private final SortedSet<Integer> after = new TreeSet<>();
  private final Set<String> scalars = new LinkedHashSet<>();
  private final Set<String> sums = new LinkedHashSet<>();
  private Verdict verdict = Verdict.ALLOWED;
  private String obstacle = "";

  /** The inner loop crosses each of those out to the outer, which crosses each of them too. */
  public Crossing(Nest nest, int inner, int outer) {
    this.nest = nest;
    if (IntStream.rangeClosed(inner, outer).anyMatch(depth -> nest.header(depth).isEmpty())) {
      verdict = Verdict.UNSURE;
      return;
    }
    if (nest.elements().isEmpty() || !nest.bodyOf(nest.loops.get(outer)).isPlain()) {
      verdict = Verdict.UNSURE;
    }
    Loop kept = nest.loops.get(inner);
    // A branch around the inner loop would have to go with it.
    if (nest.body.branches.stream()
        .anyMatch(line -> line >= nest.line(outer) && line < kept.line())) {
      verdict = Verdict.UNSURE;
    }
    for (Reference each : nest.within(outer)) {
      if (!kept.holds(each.line())) {
        (each.line() < kept.line() ? before : after).add(each.line());
      }
    }
    for (int depth = inner + 1; depth <= outer; depth++) {
      cross(inner, depth);
      if (depth < outer) {
        cross(depth, outer);
      }
    }
  }

  public Verdict verdict() {
    return verdict;
  }

  /** The variable that the verdict is due to, or empty. */
  public String obstacle() {
    return obstacle;
  }

  /** The lines of the outer loop's other statements, which need nests of their own. */
  public SortedSet<Integer> linesBefore() {
    return before;
  }

  public SortedSet<Integer> linesAfter() {
    return after;
  }

  /** Those that pass a value between the inner loop and the other statements. */
  public List<String> scalars() {
    return List.copyOf(scalars);
  }

  /** What would be accumulated in another order. */
  public List<String> sums() {
    return List.copyOf(sums);
  }

  private void cross(int inner, int outer) {
    Set<String> changing = nest.changing(outer);
    Map<String, List<Reference>> byName =
        nest.within(outer).stream()
            .collect(
                Collectors.groupingBy(Reference::name, LinkedHashMap::new, Collectors.toList()));
    for (List<Reference> uses : byName.values()) {
      if (uses.stream().noneMatch(Reference::writes)) {
        continue;
      }
      if (uses.stream().allMatch(Reference::isScalar) && !uses.get(0).name().contains("->")) {
        scalar(uses, nest.loops.get(inner));
      } else if (changing.contains(uses.get(0).root()) || uses.get(0).subscripts().isEmpty()) {
        judge(Verdict.UNSURE, uses.get(0)); // A pointer that moves.
      } else if (uses.get(0).isCalled()
          && nest.indexes().stream().noneMatch(uses.get(0)::mentions)) {
        verdict =
            Collections.max(List.of(verdict, Verdict.UNSURE)); // A macro around the array's name.
      } else {
        for (Reference written : uses.stream().filter(Reference::writes).toList()) {
          for (Reference other : uses) {
            elements(written, other, inner, outer);
            elements(other, written, inner, outer);
          }
        }
      }
    }
  }

  private void scalar(List<Reference> uses, Loop inner) {
    Reference first = uses.get(0);
    if (uses.stream().allMatch(each -> each.use() == Reference.Use.ACCUMULATE)) {
      uses.stream()
          .filter(each -> inner.holds(each.line()))
          .forEach(each -> sums.add(each.spelling()));
    } else if (first.use() == Reference.Use.READ || first.use() == Reference.Use.ACCUMULATE) {
      boolean recurs =
          uses.stream().anyMatch(each -> each.writes() && each.statement() == first.statement());
      judge(recurs ? Verdict.FORBIDDEN : Verdict.UNSURE, first);
    } else if (uses.stream().map(each -> side(each, inner)).distinct().count() > 1
        && !isDeclaredOnEachSide(uses, inner)) {
      scalars.add(first.spelling());
    }
  }

  /** Such variables only share a name. */
  private static boolean isDeclaredOnEachSide(List<Reference> uses, Loop inner) {
    Map<Integer, Reference> first = new HashMap<>();
    uses.forEach(each -> first.putIfAbsent(side(each, inner), each));
    return first.values().stream().allMatch(each -> each.use() == Reference.Use.DECLARE);
  }

  private static int side(Reference reference, Loop loop) {
    return loop.holds(reference.line()) ? 0 : Integer.signum(reference.line() - loop.line());
  }

  /** Judges the iterations in which the second follows the first, and would come to precede it. */
  private void elements(Reference first, Reference second, int inner, int outer) {
    Loop kept = nest.loops.get(inner);
    int sides = Integer.compare(side(first, kept), side(second, kept));
    if (sides < 0 || (sides == 0 && side(first, kept) != 0)) {
      return; // They stay in their order.
    }
    Meeting meeting = new Meeting(nest, first, second, outer);
    if (!meeting.canCome(
        nest.header(outer).orElseThrow(), nest.header(inner).filter(any -> sides == 0))) {
      return;
    }
    Reference written = first.writes() ? first : second;
    if (first.use() == Reference.Use.ACCUMULATE && second.use() == Reference.Use.ACCUMULATE) {
      sums.add(written.spelling());
    } else {
      judge(meeting.isSure() ? Verdict.FORBIDDEN : Verdict.UNSURE, written);
    }
  }

  private void judge(Verdict found, Reference cause) {
    if (found.compareTo(verdict) > 0 || (found == verdict && obstacle.isEmpty())) {
      verdict = found;
      obstacle = cause.spelling();
    }
  }
}
