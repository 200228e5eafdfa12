package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.analysis.query.Coverage;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;

/** What a reader must know of events that were counted and not sampled, by us or by perf stat. */
final class CountCaveats {
  private CountCaveats() {}

  static List<Diagnostic> of(Dataset data) {
    boolean imported = data.profile().run().isImported();
    List<Diagnostic> found = new ArrayList<>();
    List<String> never = new ArrayList<>();
    List<String> partly = new ArrayList<>();
    for (int i = 0; i < data.measures().size(); i++) {
      Measure measure = data.measures().get(i);
      Coverage coverage = data.coverage(i);
      double share = data.coverage(data.total(), i);
      // On a hybrid chip, the run may have kept to a kind of core that lacks the event.
      boolean elsewhere =
          !imported && coverage.missedCores().stream().anyMatch(pmu -> pmu.startsWith("cpu_"));
      if (share == 0 && !elsewhere) {
        never.add(measure.name());
      } else if (!coverage.missedCores().isEmpty()) {
        found.add(
            Diagnostic.warning(
                measure.name()
                    + " was not counted on "
                    + Names.list(coverage.missedCores(), "or")
                    + ", so it lacks that part of the run."));
      } else if (share < 1 && measure.unit() != Unit.MILLIONTHS) {
        partly.add(measure.name());
      }
      if (!measure.caveat().isEmpty()) {
        found.add(Diagnostic.note(measure.name() + ": " + measure.caveat()));
      }
    }
    // An importer has said why, and so has a recording in which nothing at all was counted.
    if (!imported && !never.isEmpty() && never.size() < data.measures().size()) {
      found.add(
          Diagnostic.warning(
              Names.some(never, 6)
                  + ": not counted, for want of a working counter. Count fewer events at once, or"
                  + " for longer."));
    }
    if (!partly.isEmpty()) {
      found.add(
          Diagnostic.warning(
              Names.some(partly, 6)
                  + " had a counter for only part of the run (see coverage), and "
                  + (imported ? "perf" : "jcollect")
                  + " scaled up from that. Such counts are estimates; count fewer events to avoid"
                  + " it."));
    }
    addSockets(data, found);
    if (!imported && data.profile().knowsThreads()) {
      found.add(
          Diagnostic.note(
              "By routine, a traced routine or region has what was counted while it was the"
                  + " innermost one open; jprof elapsed and -region add those within it. Each"
                  + " program is counted from the moment that it has been loaded. The agent's work"
                  + " at the edges of spans is left out, but for a few hundred instructions and"
                  + " system calls' time."));
      return found;
    }
    if (data.profile().countsOnlyRegions()) {
      return found;
    }
    found.add(
        Diagnostic.note(
            "These are totals, with no routines or lines. To see where they arise, "
                + (imported
                    ? "use jcollect or perf record."
                    : "take samples, or count within -trace ROUTINE or named regions.")));
    return found;
  }

  private static void addSockets(Dataset data, List<Diagnostic> found) {
    if (data.measures().stream().noneMatch(Measure::isOfSockets)) {
      return;
    }
    int bytes = data.findMeasure(Measure.OF_SOCKETS + "BYTES").orElse(-1);
    List<Total> totals = new ArrayList<>(data.profile().totals());
    data.profile().repetitions().forEach(run -> totals.addAll(run.totals()));
    Map<String, Double> bySocket = new TreeMap<>();
    for (Total total : totals) {
      if (total.measure() == bytes && total.runningNanos() > 0) {
        double scale = (double) total.enabledNanos() / total.runningNanos();
        bySocket.merge(total.pmu(), scale * total.count(), Double::sum);
      }
    }
    double all = bySocket.values().stream().mapToDouble(each -> each).sum();
    List<String> shares = new ArrayList<>();
    bySocket.forEach((name, own) -> shares.add(name + " had " + Numbers.percent(own / all)));
    found.add(
        Diagnostic.note(
            "The "
                + Measure.OF_SOCKETS
                + " figures are the memory traffic of whole sockets, with whatever else ran on this"
                + " machine. They belong to no program, thread or region."
                + (shares.size() > 1 ? " Of the bytes, " + Names.list(shares, "and") + "." : "")));
  }
}
