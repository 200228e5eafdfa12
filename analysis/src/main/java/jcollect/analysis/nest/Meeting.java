package jcollect.analysis.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import jcollect.analysis.loops.Inequalities;
import jcollect.analysis.loops.Poly;
import jcollect.analysis.source.Loop;

/** What holds when one reference touches an element, and another touches it in some iteration. */
final class Meeting {
  private static final String LATER = "'";

  private final Nest nest;
  private final Set<String> changing;
  private final List<Poly> facts = new ArrayList<>();
  private boolean isSure;

  /** The loops beyond that depth are in the same iteration for both. */
  Meeting(Nest nest, Reference first, Reference second, int outer) {
    this.nest = nest;
    changing = nest.changing(outer);
    isSure = first.subscripts().size() == second.subscripts().size();
    for (int at = 0;
        at < first.subscripts().size() && first.subscripts().size() == second.subscripts().size();
        at++) {
      Optional<Subscript> one = read(first.subscripts().get(at));
      Optional<Subscript> other = read(second.subscripts().get(at));
      if (one.isPresent() && other.isPresent()) {
        equate(one.get(), other.get());
      } else {
        isSure = false;
      }
    }
    bound(first, "");
    bound(second, LATER);
    nest.indexesOf(nest.loops.subList(outer + 1, nest.depths()))
        .forEach(index -> zero(ahead(index)));
  }

  private Optional<Subscript> read(Index index) {
    return Subscript.of(index, nest.indexes(), changing);
  }

  private static Poly poly(Map<String, Long> terms, String mark) {
    return terms.entrySet().stream()
        .map(
            term ->
                (term.getKey().isEmpty() ? Poly.of(1) : Poly.of(term.getKey() + mark))
                    .times(term.getValue()))
        .reduce(Poly.ZERO, Poly::plus);
  }

  /** A dimension without an index is no row, but an offset of unknown size. */
  private void equate(Subscript one, Subscript other) {
    Poly column = Poly.ZERO;
    Set<String> dimensions = new TreeSet<>(one.dimensions().keySet());
    dimensions.addAll(other.dimensions().keySet());
    for (String dimension : dimensions) {
      Poly gap = poly(one.in(dimension), "").minus(poly(other.in(dimension), LATER));
      if (dimension.equals(Subscript.UNIT)) {
        column = column.plus(gap);
      } else if (gap.isConstant()) {
        column = column.plus(gap.times(Poly.of(dimension)));
        isSure &= gap.constant() == 0;
      } else {
        zero(gap);
      }
    }
    zero(column);
  }

  private void zero(Poly difference) {
    facts.add(difference);
    facts.add(difference.times(-1));
  }

  private void bound(Reference reference, String mark) {
    for (Loop loop : nest.outline.loopsAround(reference.line())) {
      for (Header header : nest.header(loop).stream().toList()) {
        Poly index = Poly.of(header.key() + mark);
        long beyond =
            header.comparison().endsWith("=") && !header.comparison().equals("!=") ? 0 : -1;
        sum(header.first(), mark)
            .ifPresent(from -> facts.add(index.minus(from).times(header.direction())));
        sum(header.last(), mark)
            .ifPresent(to -> facts.add(to.minus(index).times(header.direction()).plus(beyond)));
        isSure &= header.step().matches("-?1");
      }
    }
  }

  private Optional<Poly> sum(Index index, String mark) {
    return read(index)
        .map(
            bound ->
                bound.dimensions().entrySet().stream()
                    .map(
                        each ->
                            poly(each.getValue(), mark)
                                .times(
                                    each.getKey().equals(Subscript.UNIT)
                                        ? Poly.of(1)
                                        : Poly.of(each.getKey())))
                    .reduce(Poly.ZERO, Poly::plus));
  }

  private static Poly ahead(String index) {
    return Poly.of(index + LATER).minus(Poly.of(index));
  }

  /**
   * Whether the second can come in a later iteration of one loop, and an earlier one of any other
   * given.
   */
  boolean canCome(Header later, Optional<Header> earlier) {
    List<Poly> all = new ArrayList<>(facts);
    all.add(ahead(later.key()).times(later.direction()).plus(-1));
    earlier.ifPresent(header -> all.add(ahead(header.key()).times(-header.direction()).plus(-1)));
    return !Inequalities.contradict(all);
  }

  /** Whether all of their subscripts and steps were understood. */
  boolean isSure() {
    return isSure;
  }
}
