package jcollect.analysis.parallel;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** One region in one process, with the time of each of its threads. All is in nanoseconds. */
final class TeamRecord {
  final SpanSite site;
  final Frame frame;
  final int process;
  final int rank;
  final int run;
  final NavigableMap<Integer, Member> members = new TreeMap<>();
  long instances;
  long elapsed;
  long nestedElapsed;
  private long busiest;
  private final NavigableMap<Integer, Long> elapsedBySize = new TreeMap<>();

  /** A number in the team, which several threads may have had in turn. */
  static final class Member {
    final Set<Integer> contexts = new TreeSet<>();
    final long[] parts = new long[Spent.COUNT];
    long instances;
    long elapsed;
    long busy;
    long clockReadings;
    long untimedChanges;
  }

  private TeamRecord(Books books, SpanTotal first) {
    site = first.site().as(SpanSite.Kind.PARALLEL);
    frame = books.body(first);
    process = books.process(first);
    rank = books.rank(first);
    run = books.run(first);
  }

  static List<TeamRecord> all(Books books) {
    Map<List<Object>, TeamRecord> records = new LinkedHashMap<>();
    for (SpanTotal team : books.of(SpanSite.Kind.TEAM)) {
      records
          .computeIfAbsent(
              List.of(books.process(team), team.site().as(SpanSite.Kind.PARALLEL)),
              key -> new TeamRecord(books, team))
          .addTeam(team);
    }
    for (SpanTotal member : books.of(SpanSite.Kind.MEMBER)) {
      TeamRecord record =
          records.get(List.of(books.process(member), member.site().as(SpanSite.Kind.PARALLEL)));
      if (record != null) {
        record.addMember(member);
      }
    }
    records.values().forEach(TeamRecord::findBarriers);
    return List.copyOf(records.values());
  }

  private void addTeam(SpanTotal team) {
    long nanos = team.sum();
    instances += team.count();
    elapsed += nanos;
    nestedElapsed += team.get(Amount.IS_NESTED) == 0 ? 0 : nanos;
    busiest += team.get(Amount.BUSIEST);
    elapsedBySize.merge(team.site().index(), nanos, Long::sum);
  }

  private void addMember(SpanTotal account) {
    Member member = members.computeIfAbsent(account.site().index(), number -> new Member());
    member.contexts.add(account.context());
    member.instances += account.count();
    member.busy += account.get(Amount.BUSY);
    member.clockReadings += account.get(Amount.TIMED_CHANGES);
    member.untimedChanges += account.get(Amount.UNTIMED_CHANGES);
    for (Spent part : Spent.values()) {
      member.parts[part.index] += account.get(part.amount);
    }
  }

  /**
   * A thread was in every team that was large enough, and at a barrier when it did nothing else.
   */
  private void findBarriers() {
    members.forEach(
        (number, member) -> {
          long others = Arrays.stream(member.parts).sum();
          long teams =
              elapsedBySize.tailMap(number, false).values().stream().mapToLong(n -> n).sum();
          if (member.untimedChanges > 0 && others > teams) { // Estimates can overshoot.
            double scale = (double) teams / (double) others;
            Arrays.setAll(member.parts, i -> (long) ((double) member.parts[i] * scale));
            others = Arrays.stream(member.parts).sum();
            member.busy = Math.min(member.busy, others);
          }
          member.elapsed = Math.max(teams, others);
          member.parts[Spent.BARRIER.index] += member.elapsed - others;
        });
  }

  /** Whether some of its chunks, locks or tasks were sampled, and not timed. */
  boolean isEstimated() {
    return members.values().stream().anyMatch(member -> member.untimedChanges > 0);
  }

  int threads() {
    return elapsedBySize.lastKey();
  }

  /** The mean over the team. Where teams differ in size, the means still add up to its time. */
  double mean(ToDoubleFunction<Member> nanos) {
    double all = members.values().stream().mapToDouble(member -> (double) member.elapsed).sum();
    return all == 0
        ? 0
        : members.values().stream().mapToDouble(nanos).sum() * (double) elapsed / all;
  }

  double mean(Spent part) {
    return mean(member -> (double) member.parts[part.index]);
  }

  /**
   * What would be saved if, between each barrier and the next, all threads were equally busy. Very
   * brief stretches are not compared one by one, so the totals give a floor.
   */
  double imbalance() {
    long most = members.values().stream().mapToLong(member -> member.busy).max().orElse(0);
    double excess = (double) Math.max(most, busiest) - mean(member -> (double) member.busy);
    return Math.max(0, Math.min(excess, mean(Spent.BARRIER) + mean(Spent.IDLE)));
  }
}
