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
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The whole of an OpenMP run, or of a mean rank's. Threads' times are summed over the threads. */
final class Overview {
  final SpanQuery spans;
  final int rank;
  final int ranks;
  final Counts counts;
  private final List<RegionTeams> allTeams;
  private final Set<Integer> processes = new HashSet<>();
  private final ProcessTotals ofProcesses;

  /** What is known of each process beside its regions, found once for all ranks. */
  static final class ProcessTotals {
    private final AgentCost agentCost;
    private final Map<Integer, Long> life = new HashMap<>();
    private final Map<Integer, Long> inside = new HashMap<>();
    private final Map<Integer, Integer> threads = new HashMap<>();
    private final Map<Integer, Counts> counts = new HashMap<>();
    boolean hasSeveralOpeners;

    ProcessTotals(SpanQuery spans) {
      agentCost = AgentCost.of(spans);
      for (SpanTotal runtime : spans.of(SpanSite.Kind.RUNTIME).totals()) {
        life.merge(spans.process(runtime), runtime.sum(), Math::max);
      }
      Map<Integer, Long> byOpener = new HashMap<>();
      for (SpanTotal team : spans.of(SpanSite.Kind.TEAM).totals()) {
        if (team.get(Amount.IS_NESTED) == 0) {
          hasSeveralOpeners |=
              inside.containsKey(spans.process(team)) && !byOpener.containsKey(team.context());
          inside.merge(
              spans.process(team),
              byOpener.merge(team.context(), team.sum(), Long::sum),
              Math::max);
        }
      }
      spans
          .profile()
          .contexts()
          .forEach(context -> threads.merge(context.process(), 1, Integer::sum));
      Dataset data = spans.data();
      for (int cell = 0; cell < data.cells(); cell++) {
        Context context = spans.profile().contexts().get(data.context(cell));
        if (data.selection().includes(context)) {
          data.add(cell, counts.computeIfAbsent(context.process(), key -> data.newCounts()));
        }
      }
    }
  }

  Overview(SpanQuery spans, ProcessTotals ofProcesses, List<RegionTeams> all, int rank) {
    this.spans = spans;
    this.ofProcesses = ofProcesses;
    this.rank = rank;
    allTeams = all.stream().filter(teams -> teams.run >= 0).toList();
    allTeams.forEach(teams -> processes.add(teams.process));
    ranks = (int) Math.max(1, allTeams.stream().mapToInt(teams -> teams.rank).distinct().count());
    counts = spans.data().newCounts();
    all.stream()
        .map(teams -> teams.process)
        .distinct()
        .filter(ofProcesses.counts::containsKey)
        .map(ofProcesses.counts::get)
        .forEach(counts::add);
  }

  String basis() {
    return RuntimeNotes.basis(spans, allTeams);
  }

  private double perProcess(Map<Integer, ? extends Number> values) {
    return processes.stream()
            .filter(values::containsKey)
            .mapToDouble(p -> requireNonNull(values.get(p)).doubleValue())
            .sum()
        / ranks;
  }

  double profileTime() {
    return RuntimeNotes.hasPauses(spans) ? Double.NaN : spans.seconds(perProcess(ofProcesses.life));
  }

  double inside() {
    return spans.seconds(perProcess(ofProcesses.inside));
  }

  double outside() {
    return Math.max(0, profileTime() - inside());
  }

  /** With the first. */
  double threadsCreated() {
    return perProcess(ofProcesses.threads) / spans.runCount();
  }

  int threads() {
    return allTeams.stream().mapToInt(RegionTeams::threads).max().orElse(1);
  }

  double instances() {
    return allTeams.stream().mapToDouble(teams -> (double) teams.instances).sum()
        / ranks
        / spans.runCount();
  }

  /** Sampled; NaN without a timer. */
  double cpuTime() {
    int timer = Measure.timerAmong(spans.data().measures());
    return timer < 0 ? Double.NaN : spans.data().value(counts, timer) / ranks;
  }

  /** A thread that opens a nested team is at work in the outer one, which must not count twice. */
  double spent(ThreadState part) {
    double nanos = 0;
    for (RegionTeams teams : allTeams) {
      nanos += teams.sum(member -> member.get(part.amount));
      nanos -= part == ThreadState.WORK ? (double) teams.nestedElapsed : 0;
    }
    return spans.seconds(Math.max(0, nanos) / ranks);
  }

  private double measured(ThreadState part) {
    return part.measured(spent(part));
  }

  AgentCost agentCost() {
    return ofProcesses.agentCost;
  }

  /** Of all threads in regions. */
  double threadsTime() {
    return Stream.of(ThreadState.values()).mapToDouble(this::spent).sum();
  }

  /** What the agent added to that. */
  double agentsTime() {
    return spans.seconds(
        allTeams.stream()
                .flatMap(teams -> teams.members.values().stream())
                .mapToDouble(agentCost()::nanos)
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
    double sync =
        spent(ThreadState.BARRIER) + spent(ThreadState.LOCK) + spent(ThreadState.OTHER_SYNC);
    double overhead =
        spent(ThreadState.REDUCTION)
            + spent(ThreadState.ATOMIC)
            + spent(ThreadState.OTHER_OVERHEAD);
    Function<ThreadState, String> inline =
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
            new Line("  work", spent(ThreadState.WORK), all, ""),
            new Line("  synchronisation", sync, all, ""),
            new Line("    barrier", spent(ThreadState.BARRIER), all, ""),
            new Line("    lock", spent(ThreadState.LOCK), all, "with critical and ordered"),
            new Line("    other", spent(ThreadState.OTHER_SYNC), all, "waiting for tasks"),
            new Line("  overhead", overhead, all, ""),
            new Line(
                "    reduction",
                measured(ThreadState.REDUCTION),
                all,
                inline.apply(ThreadState.REDUCTION)),
            new Line(
                "    atomic", measured(ThreadState.ATOMIC), all, inline.apply(ThreadState.ATOMIC)),
            new Line(
                "    other",
                spent(ThreadState.OTHER_OVERHEAD),
                all,
                "starting teams, sharing out work"),
            new Line("  idle", spent(ThreadState.IDLE), all, "waking up"),
            new Line("Workers idle outside regions", idleOutside(), Double.NaN, ""));
    return new TableBuilder<Line>(true)
        .key("", line -> line.name())
        .seconds("time", Line::seconds)
        .figure(
            "share",
            line ->
                Double.isFinite(line.seconds() / line.whole())
                    ? Cell.ofShare(line.seconds() / line.whole())
                    : Cell.BLANK)
        .add("", Column.Role.EXCERPT, line -> Cell.of(line.remark()))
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
