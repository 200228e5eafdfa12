package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The teams that ran one region in one process, with each member's time, in nanoseconds. */
final class RegionTeams {
  /** The region, as the roots of stacks name it. */
  final SpanSite site;

  final Frame frame;
  final int process;
  final int rank;
  final int run;
  final long instances;
  final long elapsed;
  final long nestedElapsed;
  final NavigableMap<Integer, Member> members = new TreeMap<>();
  private final long busiest;
  private final NavigableMap<Integer, Long> elapsedBySize;

  /**
   * A number in the team, which several threads may have had in turn.
   *
   * @param total its states add up to its {@link Amount#SUM}
   */
  record Member(Set<Integer> contexts, SpanTotal total) {
    double get(Amount amount) {
      return (double) total.get(amount);
    }
  }

  private RegionTeams(SpanQuery spans, SpanGroup teams) {
    site = teams.first().site().as(SpanSite.Kind.PARALLEL);
    frame = spans.place(teams.first());
    process = spans.process(teams.first());
    rank = spans.rank(teams.first());
    run = spans.run(teams.first());
    instances = teams.get(Amount.COUNT);
    elapsed = teams.get(Amount.SUM);
    nestedElapsed = teams.where(team -> team.get(Amount.IS_NESTED) != 0).get(Amount.SUM);
    busiest = teams.get(Amount.BUSIEST);
    elapsedBySize = new TreeMap<>(teams.sums(team -> team.site().index(), Amount.SUM));
  }

  static List<RegionTeams> all(SpanQuery spans) {
    Function<SpanTotal, List<Object>> key =
        total -> List.of(spans.process(total), total.site().as(SpanSite.Kind.PARALLEL));
    Map<List<Object>, SpanGroup> members = spans.of(SpanSite.Kind.MEMBER).split(key);
    List<RegionTeams> all = new ArrayList<>();
    spans
        .of(SpanSite.Kind.TEAM)
        .split(key)
        .forEach(
            (region, teams) -> {
              RegionTeams one = new RegionTeams(spans, teams);
              members
                  .getOrDefault(region, spans.group(List.of()))
                  .split(member -> member.site().index())
                  .forEach(one::addMember);
              all.add(one);
            });
    return all;
  }

  /**
   * A thread was in every team that was large enough, and at a barrier when it did nothing else.
   */
  private void addMember(int number, SpanGroup threads) {
    SpanTotal total = threads.sum();
    long inTeams = elapsedBySize.tailMap(number, false).values().stream().mapToLong(n -> n).sum();
    long inStates = inStates(total);
    if (total.get(Amount.UNTIMED_CHANGES) > 0 && inStates > inTeams) { // Estimates can overshoot.
      double scale = (double) inTeams / (double) inStates;
      for (ThreadState state : ThreadState.values()) {
        total = total.with(state.amount, (long) ((double) total.get(state.amount) * scale));
      }
      inStates = inStates(total);
      total = total.with(Amount.BUSY, Math.min(total.get(Amount.BUSY), inStates));
    }
    long all = Math.max(inTeams, inStates);
    members.put(
        number,
        new Member(
            threads.split(SpanTotal::context).keySet(),
            total
                .with(Amount.SUM, all)
                .with(Amount.BARRIER, total.get(Amount.BARRIER) + all - inStates)));
  }

  private static long inStates(SpanTotal member) {
    return Stream.of(ThreadState.values()).mapToLong(state -> member.get(state.amount)).sum();
  }

  /** Whether some of its chunks, locks or tasks were sampled, and not timed. */
  boolean isEstimated() {
    return sum(member -> member.get(Amount.UNTIMED_CHANGES)) > 0;
  }

  int threads() {
    return elapsedBySize.lastKey();
  }

  double sum(ToDoubleFunction<Member> nanos) {
    return members.values().stream().mapToDouble(nanos).sum();
  }

  /** The mean over the team. Where teams differ in size, the means still add up to its time. */
  double mean(ToDoubleFunction<Member> nanos) {
    double all = sum(member -> member.get(Amount.SUM));
    return all == 0 ? 0 : sum(nanos) * (double) elapsed / all;
  }

  double mean(Amount amount) {
    return mean(member -> member.get(amount));
  }

  /**
   * What would be saved if, between each barrier and the next, all threads were equally busy. Very
   * brief stretches are not compared one by one, so the totals give a floor.
   */
  double imbalance() {
    double most =
        members.values().stream().mapToDouble(one -> one.get(Amount.BUSY)).max().orElse(0);
    double excess = Math.max(most, (double) busiest) - mean(Amount.BUSY);
    return Math.max(0, Math.min(excess, mean(Amount.BARRIER) + mean(Amount.IDLE)));
  }
}
