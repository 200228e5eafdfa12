package jcollect.analysis.report;

import static jcollect.analysis.render.JsonForm.object;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.query.Coverage;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Run;
import jcollect.events.profile.Unit;

/** Describes the run and its measures for programs; see docs/json.md. */
final class RunFields {
  private RunFields() {}

  static Map<String, Object> of(Dataset data, List<Figure> figures, List<String> producers) {
    List<Object> measures = new ArrayList<>();
    List<Object> metrics = new ArrayList<>();
    for (Figure figure : figures) {
      if (figure instanceof Figure.OfEvent event) {
        measures.add(fields(event));
      } else if (figure instanceof Figure.OfMetric of) {
        Metric metric = of.bound().metric();
        metrics.add(
            object("name", metric.name(), "formula", metric.formula(), "about", metric.about()));
      }
    }
    Map<String, Object> run = fields(data);
    run.put("compilers", producers);
    run.put("sources", List.copyOf(data.profile().sources().keySet()));
    if (data.profile().run().isImported()) {
      ImportedFacts.amendFields(run, data);
    }
    return object("run", run, "measures", measures, "metrics", metrics);
  }

  private static Map<String, Object> fields(Dataset data) {
    Run run = data.profile().run();
    Optional<Ending> ending = data.profile().ending();
    return object(
        "command", run.command(),
        "folder", run.folder(),
        "program", Optional.of(data.program()).filter(program -> !program.isEmpty()),
        "started", Instant.ofEpochMilli(run.startEpochMillis()).toString(),
        "recorder", run.recorder(),
        "sets", run.sets(),
        "host", run.host().name(),
        "kernel", run.host().kernel(),
        "architecture", run.host().architecture(),
        "processor", run.host().processor(),
        "family", run.host().family(),
        "cpus", run.host().cpus(),
        "caches", run.host().caches().stream().map(RunFields::fields).toList(),
        "simulated", run.isSimulated(),
        "simulated_caches", run.simulatedCaches().stream().map(RunFields::fields).toList(),
        "simulated_processor", Optional.of(run.simulation().model()).filter(id -> !id.isEmpty()),
        "partial", data.profile().isPartial(),
        "exit_status", ending.filter(e -> e.signal() == 0).map(Ending::exitStatus),
        "signal", ending.map(Ending::signal).filter(signal -> signal != 0),
        "wall_time", ending.map(e -> e.wallNanos() / 1e9),
        "user_time", ending.map(e -> e.userNanos() / 1e9),
        "system_time", ending.map(e -> e.systemNanos() / 1e9),
        "runs", data.runs().count(),
        "wall_times", data.runs().nativeEndings().stream().map(e -> e.wallNanos() / 1e9).toList(),
        "processes", data.selection().processCount(),
        "threads", data.selection().threadCount(),
        "environment", run.environment(),
        "changed_variables", run.changedVariables());
  }

  private static Map<String, Object> fields(CacheLevel level) {
    return object(
        "name",
        level.name(),
        "bytes",
        level.bytes(),
        "ways",
        level.ways(),
        "line_bytes",
        level.lineBytes(),
        "origin",
        lower(level.origin()));
  }

  private static Map<String, Object> fields(Figure.OfEvent event) {
    Measure measure = event.measure();
    Coverage coverage = event.data().coverage(event.index());
    Optional<Double> counted = RunFacts.counted(measure, coverage);
    Optional<Measure> sampled = Optional.of(measure).filter(m -> m.basis() == Basis.SAMPLED);
    return object(
        "name", measure.name(),
        "basis", measure.basisLabel(),
        "meaning", Optional.of(measure.meaning()).filter(meaning -> !meaning.isEmpty()),
        "unit",
            measure.unit() == Unit.NANOSECONDS
                ? "seconds"
                : measure.unit().name().toLowerCase(Locale.ROOT),
        "scope", lower(measure.scope()),
        "opened", sampled.map(Measure::opened),
        "period", sampled.map(Measure::period).filter(period -> period > 0),
        "frequency", sampled.map(Measure::frequencyHz).filter(frequency -> frequency > 0),
        "precision",
            sampled.map(Measure::precision).filter(precision -> precision != Measure.NO_SKID),
        "samples", sampled.map(m -> event.data().total().samples(event.index())),
        "by_run",
            Arrays.stream(event.valuesByRun(event.data().total()))
                .mapToObj(value -> Optional.of(value).filter(Double::isFinite))
                .toList(),
        "counted", counted.map(total -> BigDecimal.valueOf(total).stripTrailingZeros()),
        "coverage",
            sampled
                .filter(m -> counted.isPresent() || coverage.neverRan())
                .or(() -> Optional.of(measure).filter(m -> m.basis() == Basis.COUNTED))
                .map(m -> coverage.share()),
        "lost_samples", counted.map(total -> coverage.lostSamples() + coverage.droppedSamples()),
        "throttles", counted.map(total -> coverage.throttles()),
        "about", measure.about());
  }

  private static String lower(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
