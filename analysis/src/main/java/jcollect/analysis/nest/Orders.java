package jcollect.analysis.nest;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Weighs each loop of a nest as its innermost, by the lines that a turn would fetch and by vectors.
 */
public record Orders(Nest nest) {
  /** In lines: what a turn costs for an element that lies next to the last. */
  private static final double NEIGHBOUR = 1.0 / 8;

  /** And for a sum or a recurrence, which keeps it from being vectorised. */
  private static final double CHAIN = 0.5;

  private static final double CLEARLY_BETTER = 0.6;

  /**
   * The depth of the loop that should be innermost, if another is and the source does not forbid
   * it.
   */
  public OptionalInt best() {
    return IntStream.range(1, nest.depths())
        .filter(depth -> isCandidate(depth) && cost(depth) <= CLEARLY_BETTER * cost(0))
        .filter(depth -> new Crossing(nest, 0, depth).verdict() != Crossing.Verdict.FORBIDDEN)
        .boxed()
        .min(Comparator.comparingDouble(this::cost))
        .map(OptionalInt::of)
        .orElse(OptionalInt.empty());
  }

  private boolean isCandidate(int depth) {
    return nest.header(0).isPresent()
        && nest.header(depth)
            .filter(header -> !header.to().text().matches("\\d"))
            .filter(
                header -> nest.elements().stream().anyMatch(each -> each.mentions(header.key())))
            .isPresent()
        && nest.stridedBy(depth).size() < nest.stridedBy(0).size();
  }

  /** Whether its turns would be independent, and go through memory in order. */
  public boolean vectorises(int depth) {
    return nest.header(depth).isPresent() && nest.stridedBy(depth).isEmpty() && !chains(depth);
  }

  /** Whether the innermost loop adds to one place in every turn. */
  public boolean sums() {
    return nest.header(0).stream()
        .anyMatch(
            header ->
                nest.within(0).stream()
                    .anyMatch(
                        each ->
                            each.use() == Reference.Use.ACCUMULATE
                                && !each.mentions(header.key())));
  }

  private double cost(int depth) {
    String index = nest.header(depth).orElseThrow().key();
    Set<String> strided =
        nest.stridedBy(depth).stream().map(Reference::text).collect(Collectors.toSet());
    long moving =
        nest.elements().stream()
            .filter(each -> each.mentions(index))
            .map(Reference::text)
            .distinct()
            .count();
    return strided.size()
        + NEIGHBOUR * (double) (moving - strided.size())
        + (chains(depth) ? CHAIN : 0);
  }

  /** Whether each of its turns would need a result of the one before. */
  public boolean chains(int depth) {
    String index = nest.header(depth).orElseThrow().key();
    List<Reference> elements = nest.elements();
    return elements.stream()
        .filter(Reference::writes)
        .anyMatch(
            written ->
                !written.mentions(index)
                    || elements.stream()
                        .filter(other -> other.name().equals(written.name()))
                        .flatMap(
                            other ->
                                Distance.between(
                                    written.subscripts(),
                                    other.subscripts(),
                                    nest.indexes(),
                                    nest.indexes(),
                                    Set.of())
                                    .stream())
                        .anyMatch(
                            distance ->
                                distance.known().getOrDefault(index, 0L) != 0
                                    && distance.known().values().stream()
                                            .filter(gap -> gap != 0)
                                            .count()
                                        == 1));
  }
}
