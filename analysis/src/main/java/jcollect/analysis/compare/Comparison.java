package jcollect.analysis.compare;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import jcollect.analysis.match.Group;
import jcollect.analysis.match.Matching;
import jcollect.analysis.query.Key;
import jcollect.analysis.report.View;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;

/** Two or more profiles in the same rows, with the quantities that all of them have. */
final class Comparison {
  private static final double NEGLIGIBLE_SHARE = 0.0005;

  final List<Side> sides;
  final CompareView asked;
  final List<Quantity> quantities;
  final Matching matching;
  private final Map<List<Object>, Judge> judges = new HashMap<>();
  private final Quantity lead;

  Comparison(List<Side> sides, CompareView asked) {
    this.sides = sides;
    this.asked = asked;
    View view = asked.view();
    quantities = Quantity.common(sides);
    matching =
        new Matching(
            sides.stream().map(Side::data).toList(),
            view.inlining(),
            view.routine(),
            asked.renames());
    lead = view.sort().isEmpty() || sortsByKey() ? mostChanged() : sortedBy(view.sort());
  }

  /** The quantity that rows are ranked by. */
  Quantity lead() {
    return lead;
  }

  /** The keys of the main table. */
  List<Key> keys() {
    boolean onlyTotals = sides.stream().anyMatch(side -> side.profile().hasOnlyTotals());
    return asked.view().by().isEmpty()
        ? List.of(onlyTotals ? Key.TOTAL : Key.ROUTINE)
        : asked.view().by();
  }

  boolean sortsByKey() {
    return GroupColumns.isKey(asked.view().sort());
  }

  /** Those that rows have. Wall and system time belong to the whole command. */
  List<Quantity> quantities(List<Key> keys) {
    boolean whole = keys.contains(Key.TOTAL) && asked.view().routine().isEmpty();
    return quantities.stream().filter(quantity -> whole || !quantity.isOfCommand()).toList();
  }

  /** Of everything, or of the routine that was asked for. */
  Group total() {
    return matching.by(List.of(Key.TOTAL)).get(0);
  }

  /** From the first side to the last. */
  Change total(Quantity quantity) {
    return judge(quantity, List.of(Key.TOTAL)).of(total());
  }

  Judge judge(Quantity quantity, List<Key> keys) {
    return judges.computeIfAbsent(
        List.of(quantity.name(), quantity.isOfCommand(), keys),
        unseen -> new Judge(quantity, 0, sides.size() - 1, matching.by(keys), asked.threshold()));
  }

  Optional<Quantity> meaning(String standardEvent) {
    return quantities.stream()
        .filter(quantity -> quantity.meaning().equals(standardEvent))
        .findFirst();
  }

  /** Largest change first. A rate's change is weighted by the event that it rests on. */
  List<Group> ranked(List<Key> keys, Quantity quantity) {
    List<Group> groups = matching.by(keys);
    double[] sizes = new double[groups.size()];
    double[] weights = new double[groups.size()];
    for (int i = 0; i < sizes.length; i++) {
      double least = Double.POSITIVE_INFINITY;
      double most = Double.NEGATIVE_INFINITY;
      for (int side = 0; side < sides.size(); side++) {
        double value = quantity.value(side, groups.get(i).counts(side));
        least = Math.min(least, value);
        most = Math.max(most, value);
        for (int measure : quantity.inputs(side)) {
          weights[i] +=
              groups.get(i).counts(side).weight(measure)
                  / (double) Math.max(1, sides.get(side).data().total().weight(measure));
        }
      }
      sizes[i] =
          Double.isNaN(most - least) ? -1 : (most - least) * (quantity.isEvent() ? 1 : weights[i]);
    }
    int[] order =
        IndirectSort.mergesort(
            0,
            sizes.length,
            (a, b) ->
                sizes[a] != sizes[b]
                    ? Double.compare(sizes[b], sizes[a])
                    : Double.compare(weights[b], weights[a]));
    List<Group> ranked = new ArrayList<>(order.length);
    Arrays.stream(order).forEach(index -> ranked.add(groups.get(index)));
    if (sortsByKey()) {
      ranked.sort(GroupColumns.order(this, keys, asked.view().sort()));
    }
    return ranked;
  }

  /** Like {@link #ranked}, less the rows that only other measures have. */
  List<Group> withCounts(List<Key> keys, Quantity quantity) {
    return ranked(keys, quantity).stream()
        .filter(group -> largestShare(group, quantity) > 0)
        .toList();
  }

  /** The first rows: as many as the user said, or else so many that are not negligible. */
  List<Group> shown(List<Group> all, Quantity quantity, int usualRows) {
    OptionalInt top = asked.view().top();
    int most = top.orElse(usualRows);
    return all.stream()
        .filter(group -> top.isPresent() || !isNegligible(group, quantity))
        .limit(most == 0 ? Long.MAX_VALUE : most)
        .toList();
  }

  private boolean isNegligible(Group group, Quantity quantity) {
    return largestShare(group, quantity) < NEGLIGIBLE_SHARE
        || IntStream.range(0, sides.size())
            .allMatch(side -> quantity.isEvent() && quantity.value(side, group.counts(side)) == 0);
  }

  private double largestShare(Group group, Quantity quantity) {
    double share = quantity.inputs(0).length == 0 ? 1 : 0;
    for (int side = 0; side < sides.size(); side++) {
      for (int measure : quantity.inputs(side)) {
        share =
            Math.max(
                share,
                group.counts(side).weight(measure)
                    / (double) Math.max(1, total().counts(side).weight(measure)));
      }
    }
    return share;
  }

  /** The level of cache that changed most, if any did; else what the recording was made for. */
  private Quantity mostChanged() {
    List<Quantity> events = quantities.stream().filter(Quantity::isEvent).toList();
    Quantity recordedFor =
        Quantity.named(sides.get(0).profile().run().lead(), quantities)
            .filter(
                quantity ->
                    !quantity.isOfCommand()
                        && Double.isFinite(total(quantity).before() + total(quantity).after()))
            .or(
                () ->
                    events.stream()
                        .filter(quantity -> Double.isFinite(total(quantity).difference()))
                        .findFirst())
            .orElse(events.get(0));
    return events.stream()
        .filter(
            quantity ->
                quantity.meaning().endsWith("_MISSES")
                    && total(quantity).verdict().isChange()
                    && Double.isFinite(total(quantity).fraction()))
        .max(Comparator.comparingDouble(quantity -> Math.abs(total(quantity).fraction())))
        .orElse(recordedFor);
  }

  private Quantity sortedBy(String name) {
    List<String> known = quantities(keys()).stream().map(Quantity::name).toList();
    return Quantity.named(name, quantities(keys()))
        .orElseThrow(
            () ->
                new UserError(
                    "cannot sort by '" + name + "'",
                    "the profiles have no such event or metric in common",
                    Names.suggest(name, known, "choose from " + String.join(", ", known))));
  }
}
