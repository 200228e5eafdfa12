package jcollect.analysis.report;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jcollect.analysis.query.Coverage;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Printable;
import jcollect.events.base.Names;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Host;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Run;
import jcollect.events.profile.Simulation;
import jcollect.events.profile.Spans;

/** Describes the run in lines for people. */
public final class RunFacts {
  private static final int LONGEST_COMMAND = 400;

  private RunFacts() {}

  /** The label that goes with every table: "sampled", say, or "simulated, partial". */
  public static String basis(Dataset data) {
    return String.join(", ", basisWords(data));
  }

  /** The words of that label. */
  public static List<String> basisWords(Dataset data) {
    Set<String> words = new LinkedHashSet<>();
    for (Measure measure : data.measures()) {
      words.addAll(measure.basisWords());
    }
    if (data.profile().isPartial()) {
      words.add("partial");
    }
    return List.copyOf(words);
  }

  /** A counter's own total, in events or seconds. */
  static Optional<Double> counted(Measure measure, Coverage coverage) {
    return coverage.counted().stream()
        .map(total -> measure.unit().shown(Math.rint(total)))
        .boxed()
        .findFirst();
  }

  static Map<Fact, String> lines(Dataset data, List<String> producers) {
    Run run = data.profile().run();
    Host host = run.host();
    Map<Fact, String> facts = new TreeMap<>();
    facts.put(Fact.COMMAND, command(run));
    if (data.profile().knowsThreads()) {
      facts.put(Fact.PROGRAM, program(data));
    } else if (!run.isImported()) {
      facts.put(Fact.PROGRAM, "everything that it ran, with no process or thread told apart");
    }
    facts.put(
        Fact.RUN,
        started(run)
            + ", "
            + data.profile().ending().map(ending -> outcome(ending, data)).orElse("end unknown"));
    if (data.selection().thread().isPresent()) {
      facts.put(Fact.ONLY, "thread " + data.selection().thread().getAsInt());
    }
    if (!producers.isEmpty()) {
      facts.put(
          Fact.COMPILER,
          String.join("; ", producers.subList(0, Math.min(2, producers.size())))
              + (producers.size() > 2 ? "; and " + (producers.size() - 2) + " more" : ""));
    }
    facts.put(
        Fact.MACHINE,
        host.name()
            + ": "
            + host.processor()
            + " ("
            + host.family()
            + "), "
            + Numbers.of(host.cpus(), "CPU"));
    if (run.isImported()) {
      ImportedFacts.amend(facts, data);
    }
    facts.put(Fact.BASIS, describeBasis(data));
    Spans spans = data.profile().spans();
    if (spans.leaveSamplesOut()) {
      facts.put(
          Fact.PART,
          (spans.limit().isEmpty()
                  ? "without the time in which measuring was paused"
                  : spans.limit().words())
              + (run.isSimulated() || data.profile().hasOnlyTotals()
                  ? ""
                  : "; counted totals are not limited to it"));
    }
    if (!run.environment().isEmpty()) {
      facts.put(Fact.VARIABLES, String.join(" ", run.environment()));
    }
    if (!run.changedVariables().isEmpty()) {
      facts.put(Fact.HAD_TO_SET, String.join(", ", run.changedVariables()));
    }
    return facts;
  }

  private static String program(Dataset data) {
    String all =
        data.profile().run().isImported()
            ? "everything that was " + (data.profile().hasOnlyTotals() ? "counted" : "sampled")
            : "everything that it ran";
    return (data.program().isEmpty() ? all : data.program())
        + ": "
        + Numbers.of(data.selection().processCount(), "process")
        + ", "
        + Numbers.of(data.selection().threadCount(), "thread");
  }

  static String started(Run run) {
    return timeOf(run.startEpochMillis());
  }

  private static String timeOf(long epochMillis) {
    return Instant.ofEpochSecond(epochMillis / 1000)
        .toString()
        .replace('T', ' ')
        .replace("Z", " UTC");
  }

  /** How the figures came to be, in a line. */
  public static String describeBasis(Dataset data) {
    Run run = data.profile().run();
    String how =
        run.isSimulated()
            ? simulated(run) + (data.hasEstimates() ? "; estimated from windows" : "")
            : run.isImported() ? ImportedFacts.basis(data) : sampled(data);
    String runs = Numbers.of(data.runs().nativeCount(), run.isSimulated() ? "native run" : "run");
    if (run.repeats() > 0 && run.isSimulated()) {
      how += ". Times are measured, in " + runs;
    } else if (data.isTimedBetweenWindows()) {
      how += ". CPU_TIME is measured, between the windows";
    } else if (run.repeats() > 0) {
      how += ", over " + runs;
    }
    return (data.profile().isPartial() ? "PARTIAL; " : "") + how;
  }

  /** The command as it would be typed. */
  public static String command(Run run) {
    String command =
        run.command().stream().map(Printable::shellWord).collect(Collectors.joining(" "));
    return command.length() > LONGEST_COMMAND
        ? command.substring(0, LONGEST_COMMAND) + "..."
        : command;
  }

  static String outcome(Ending ending, Dataset data) {
    String wall = ending.describe() + " after " + Numbers.seconds(ending.wallNanos() / 1e9);
    LongSummaryStatistics spread =
        data.runs().nativeEndings().stream().mapToLong(Ending::wallNanos).summaryStatistics();
    if (spread.getCount() > 1) {
      wall +=
          " on average, from "
              + Numbers.seconds(spread.getMin() / 1e9)
              + " to "
              + Numbers.seconds(spread.getMax() / 1e9);
    }
    if (ending.userNanos() == Ending.UNKNOWN_TIME || ending.systemNanos() == Ending.UNKNOWN_TIME) {
      return wall;
    }
    return data.profile().nativeEnding().isEmpty()
        ? wall + " in the simulator"
        : wall
            + " (CPU: "
            + Numbers.seconds(ending.userNanos() / 1e9)
            + " user, "
            + Numbers.seconds(ending.systemNanos() / 1e9)
            + " system)";
  }

  private static String simulated(Run run) {
    if (run.simulatedCaches().isEmpty()) {
      return "SIMULATED, not measured; the file describes no caches";
    }
    List<String> parts = new ArrayList<>();
    for (CacheLevel level : run.simulatedCaches()) {
      parts.add(level.spelling());
    }
    parts.add(run.simulatedCaches().get(0).lineBytes() + "-byte lines");
    run.simulatedCaches().stream()
        .filter(CacheLevel::isTlb)
        .limit(1)
        .forEach(tlb -> parts.add(CacheLevel.size(tlb.lineBytes()) + " pages"));
    String model = run.simulation().model().isEmpty() ? "" : model(run.simulation()) + "; ";
    return "SIMULATED, not measured: " + model + String.join(", ", parts);
  }

  /** All that decides a simulation's results, apart from the sizes of its levels. */
  public static String model(Simulation simulation) {
    if (simulation.model().isEmpty()) {
      return "plain LRU caches";
    }
    List<String> plain = Cause.LEVELS.subList(0, simulation.plainLevels());
    long measured = simulation.speedsMeasuredMillis();
    return simulation.processor()
        + (plain.isEmpty()
            ? ""
            : ", with plain LRU "
                + (plain.equals(Cause.LEVELS) ? "caches" : Names.list(plain, "and")))
        + (measured == 0 ? "" : ", at this machine's speeds of " + timeOf(measured));
  }

  static String sampled(Dataset data) {
    boolean exact = data.measures().stream().allMatch(Measure::isExact);
    return (data.profile().hasOnlyTotals()
            ? "counted"
            : exact ? "sampled at every event" : "estimated from samples")
        + scope(data);
  }

  /** A clause that says in which modes of the processor all events count, if they agree. */
  static String scope(Dataset data) {
    Set<String> scopes =
        data.measures().stream()
            .map(measure -> measure.scope().words())
            .collect(Collectors.toSet());
    return scopes.size() == 1 ? ", in " + scopes.iterator().next() : "";
  }
}
