package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Host;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Run;

/**
 * What is said of a run that another tool recorded. Nothing stands in for what its file does not
 * give.
 */
final class ImportedFacts {
  private ImportedFacts() {}

  /** Replaces the lines that assume one of our own recordings. */
  static void amend(Map<Fact, String> facts, Dataset data) {
    Run run = data.profile().run();
    Host host = run.host();
    facts.put(
        Fact.COMMAND, run.command().isEmpty() ? "not named in the file" : RunFacts.command(run));
    String when = run.startEpochMillis() == Run.UNKNOWN_START ? "" : RunFacts.started(run);
    facts.put(
        Fact.RUN,
        joined(
            ", ",
            when,
            data.profile().ending().map(ending -> RunFacts.outcome(ending, data)).orElse("")));
    String model = host.processor().isEmpty() ? host.architecture() : host.processor();
    String processor =
        host.family().isEmpty()
            ? model
            : model.isEmpty()
                ? host.family() + ", as -cpu says"
                : model + " (" + host.family() + ")";
    facts.put(
        Fact.MACHINE,
        joined(
            ": ",
            host.name(),
            joined(", ", processor, host.cpus() == 0 ? "" : Numbers.of(host.cpus(), "CPU"))));
    facts.put(
        Fact.IMPORTED,
        "from "
            + run.importedFrom()
            + (run.recorder().equals(run.importedFrom()) ? "" : ", written by " + run.recorder()));
    facts.values().removeIf(String::isEmpty);
  }

  /** Likewise for JSON, where what is unknown is null. */
  static void amendFields(Map<String, Object> fields, Dataset data) {
    Run run = data.profile().run();
    List<String> unknown = new ArrayList<>(List.of("folder"));
    Stream.of("host", "kernel", "architecture", "processor", "family")
        .filter(key -> "".equals(fields.get(key)))
        .forEach(unknown::add);
    unknown.addAll(run.startEpochMillis() == Run.UNKNOWN_START ? List.of("started") : List.of());
    unknown.addAll(run.host().cpus() == 0 ? List.of("cpus") : List.of());
    unknown.addAll(data.profile().knowsThreads() ? List.of() : List.of("processes", "threads"));
    Ending ending = data.profile().ending().orElse(Ending.UNKNOWN);
    unknown.addAll(
        ending.exitStatus() == Ending.STATUS_NOT_GIVEN ? List.of("exit_status") : List.of());
    unknown.addAll(ending.userNanos() == Ending.UNKNOWN_TIME ? List.of("user_time") : List.of());
    unknown.addAll(
        ending.systemNanos() == Ending.UNKNOWN_TIME ? List.of("system_time") : List.of());
    unknown.forEach(key -> fields.put(key, Optional.empty()));
    fields.put("imported_from", run.importedFrom());
  }

  static String basis(Dataset data) {
    Set<Basis> bases = data.measures().stream().map(Measure::basis).collect(Collectors.toSet());
    if (bases.containsAll(Set.of(Basis.SAMPLED, Basis.TRACED))) {
      return "traced, as the file gives it; the CPU's time is estimated from samples";
    }
    if (bases.contains(Basis.SAMPLED)) {
      return RunFacts.sampled(data);
    }
    return bases.contains(Basis.COUNTED)
        ? (data.profile().countsOnlyRegions()
                ? "counted within the marked regions"
                : "counted over the whole run")
            + RunFacts.scope(data)
        : "traced, as the file gives it";
  }

  private static String joined(String between, String... parts) {
    return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(between));
  }
}
