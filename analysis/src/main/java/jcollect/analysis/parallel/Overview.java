package jcollect.analysis.parallel;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The whole of an OpenMP run, or of a mean rank's. Threads' times are summed over the threads. */
final class Overview {
  final Books books;
  final int rank;
  final int ranks;
  final Counts counts;
  private final List<TeamRecord> records;
  private final Set<Integer> processes = new HashSet<>();
  private final Tallies tallies;

  /** What is known of each process beside its regions, found once for all ranks. */
  static final class Tallies {
    private final Map<Integer, Long> life = new HashMap<>();
    private final Map<Integer, Long> inside = new HashMap<>();
    private final Map<Integer, Integer> threads = new HashMap<>();
    private final Map<Integer, Counts> counts = new HashMap<>();
    boolean hasSeveralOpeners;

    Tallies(Books books) {
      for (SpanTotal runtime : books.of(SpanSite.Kind.RUNTIME)) {
        life.merge(books.process(runtime), runtime.sum(), Math::max);
      }
      Map<Integer, Long> byOpener = new HashMap<>();
      for (SpanTotal team : books.of(SpanSite.Kind.TEAM)) {
        if (team.get(Amount.IS_NESTED) == 0) {
          hasSeveralOpeners |=
              inside.containsKey(books.process(team)) && !byOpener.containsKey(team.context());
          inside.merge(
              books.process(team),
              byOpener.merge(team.context(), team.sum(), Long::sum),
              Math::max);
        }
      }
      books
          .profile
          .contexts()
          .forEach(context -> threads.merge(context.process(), 1, Integer::sum));
      Dataset data = books.data;
      for (int cell = 0; cell < data.cells(); cell++) {
        Context context = books.profile.contexts().get(data.context(cell));
        if (data.includes(context)) {
          data.add(cell, counts.computeIfAbsent(context.process(), key -> data.newCounts()));
        }
      }
    }
  }

  Overview(Books books, Tallies tallies, List<TeamRecord> all, int rank) {
    this.books = books;
    this.tallies = tallies;
    this.rank = rank;
    records = all.stream().filter(record -> record.run >= 0).toList();
    records.forEach(record -> processes.add(record.process));
    ranks = (int) Math.max(1, records.stream().mapToInt(record -> record.rank).distinct().count());
    counts = books.data.newCounts();
    all.stream()
        .map(record -> record.process)
        .distinct()
        .filter(tallies.counts::containsKey)
        .map(tallies.counts::get)
        .forEach(counts::add);
  }

  String basis() {
    return books.basis(records);
  }

  private double perProcess(Map<Integer, ? extends Number> values) {
    return processes.stream()
            .filter(values::containsKey)
            .mapToDouble(p -> requireNonNull(values.get(p)).doubleValue())
            .sum()
        / ranks;
  }

  double profileTime() {
    return books.hasPauses() ? Double.NaN : books.seconds(perProcess(tallies.life));
  }

  double inside() {
    return books.seconds(perProcess(tallies.inside));
  }

  double outside() {
    return Math.max(0, profileTime() - inside());
  }

  /** With the first. */
  double threadsCreated() {
    return perProcess(tallies.threads) / books.runCount();
  }

  int threads() {
    return records.stream().mapToInt(TeamRecord::threads).max().orElse(1);
  }

  double instances() {
    return records.stream().mapToDouble(record -> (double) record.instances).sum()
        / ranks
        / books.runCount();
  }

  /** Sampled; NaN without a timer. */
  double cpuTime() {
    int timer = Measure.timerAmong(books.data.measures());
    return timer < 0 ? Double.NaN : books.data.value(counts, timer) / ranks;
  }

  /** A thread that opens a nested team is at work in the outer one, which must not count twice. */
  double spent(Spent part) {
    double nanos = 0;
    for (TeamRecord record : records) {
      nanos +=
          record.members.values().stream()
              .mapToDouble(member -> (double) member.parts[part.index])
              .sum();
      nanos -= part == Spent.WORK ? (double) record.nestedElapsed : 0;
    }
    return books.seconds(Math.max(0, nanos) / ranks);
  }

  double measured(Spent part) {
    double seconds = spent(part);
    return seconds == 0 && (part == Spent.REDUCTION || part == Spent.ATOMIC) ? Double.NaN : seconds;
  }

  /** Of all threads in regions. */
  double threadsTime() {
    return Stream.of(Spent.values()).mapToDouble(this::spent).sum();
  }

  /** What the agent added to that. */
  double agentsTime() {
    return books.seconds(
        records.stream()
                .flatMap(record -> record.members.values().stream())
                .mapToDouble(books.agentCost()::nanos)
                .sum()
            / ranks);
  }

  /** The workers of the largest team, while the first thread runs alone. */
  double idleOutside() {
    return outside() * (threads() - 1);
  }

  Table table() {
    record Line(String name, double seconds, double whole, String remark) {}
    double all = threadsTime();
    double sync = spent(Spent.BARRIER) + spent(Spent.LOCK) + spent(Spent.OTHER_SYNC);
    double overhead = spent(Spent.REDUCTION) + spent(Spent.ATOMIC) + spent(Spent.OTHER_OVERHEAD);
    Function<Spent, String> inline =
        part ->
            Double.isNaN(measured(part))
                ? "not measured: inline code counts as work"
                : "calls to the runtime only";
    List<Line> lines =
        List.of(
            new Line("Profile time", profileTime(), Double.NaN, ""),
            new Line("  inside parallel regions", inside(), profileTime(), ""),
            new Line("  outside them", outside(), profileTime(), ""),
            new Line(
                "CPU time",
                cpuTime(),
                Double.NaN,
                Double.isNaN(cpuTime()) ? "add -time" : "sampled; includes spinning"),
            new Line("Threads' time in regions", all, Double.NaN, "summed over threads"),
            new Line("  work", spent(Spent.WORK), all, ""),
            new Line("  synchronisation", sync, all, ""),
            new Line("    barrier", spent(Spent.BARRIER), all, ""),
            new Line("    lock", spent(Spent.LOCK), all, "with critical and ordered"),
            new Line("    other", spent(Spent.OTHER_SYNC), all, "waiting for tasks"),
            new Line("  overhead", overhead, all, ""),
            new Line(
                "    reduction", measured(Spent.REDUCTION), all, inline.apply(Spent.REDUCTION)),
            new Line("    atomic", measured(Spent.ATOMIC), all, inline.apply(Spent.ATOMIC)),
            new Line(
                "    other", spent(Spent.OTHER_OVERHEAD), all, "starting teams, sharing out work"),
            new Line("  idle", spent(Spent.IDLE), all, "waking up"),
            new Line("Workers idle outside regions", idleOutside(), Double.NaN, ""));
    return new Sheet<Line>(true)
        .key("", line -> Cell.of(line.name()))
        .seconds("time", Line::seconds)
        .add(
            Column.of("share", Column.Role.FIGURE),
            line ->
                Double.isFinite(line.seconds() / line.whole())
                    ? Cell.of(Numbers.percent(line.seconds() / line.whole()))
                    : Cell.BLANK)
        .add(Column.of("", Column.Role.EXCERPT), line -> Cell.of(line.remark()))
        .build(
            "Overview (" + basis() + (ranks > 1 ? "; the mean of " + ranks + " ranks)" : ")"),
            lines,
            0,
            Numbers.of(Math.round(threadsCreated()), "thread")
                + " created, with the first; teams of up to "
                + threads()
                + ".");
  }
}
