package jcollect.cli.options;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import jcollect.collector.record.Plan;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.Definitions;
import jcollect.events.catalog.DefinitionsFile;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;

/** Gathers the user's definitions, from the options and from the files that are read unasked. */
public final class UserDefinitions {
  private static final String FILE_NAME = "jcollect.toml";

  private UserDefinitions() {}

  public static void declare(Options options) {
    options.value(
        "metric", "NAME[=FORMULA]", "A metric to show, defined here or elsewhere. Repeatable");
    options.value("definitions", "FILE", "TOML with your own events, metrics and sets");
  }

  /** Nearest first: -metric, -definitions (the last first), this folder's file, the user's own. */
  public static Catalog load(Options.Given given, Environment environment) {
    List<Definitions> layers = new ArrayList<>();
    for (String file : given.all("definitions")) {
      layers.add(0, DefinitionsFile.read(file));
    }
    layers.add(0, Definitions.ofOptions(given.all("metric")));
    layers.addAll(unasked(environment));
    return new Catalog(layers);
  }

  private static List<Definitions> unasked(Environment environment) {
    List<String> usual = new ArrayList<>(List.of(FILE_NAME));
    environment
        .get("XDG_CONFIG_HOME")
        .filter(folder -> folder.startsWith("/"))
        .or(() -> environment.get("HOME").map(home -> home + "/.config"))
        .ifPresent(folder -> usual.add(folder + "/jcollect/" + FILE_NAME));
    List<Definitions> layers = new ArrayList<>();
    for (String file : usual) {
      if (Files.exists(OsText.path(file))) {
        layers.add(DefinitionsFile.read(file));
      }
    }
    return layers;
  }

  /** Where a file that was read unasked changes a metric which these measures give. */
  public static List<Diagnostic> replacedMetrics(
      Catalog catalog, Environment environment, List<Measure> measures, List<Metric> stored) {
    List<Diagnostic> warnings = new ArrayList<>();
    for (Definitions file : unasked(environment)) {
      MetricBook book = catalog.metrics(stored);
      // Names that are not standard events may stand for a measure under another spelling.
      Predicate<String> lacking =
          name ->
              StandardEvent.find(name)
                  .filter(
                      event ->
                          measures.stream()
                              .noneMatch(
                                  measure ->
                                      measure.meaning().equals(event.name())
                                          || measure.name().equalsIgnoreCase(name)))
                  .isPresent();
      warnings.addAll(
          file.replacedMetrics(
              stored,
              own ->
                  book.find(own.name()).equals(Optional.of(own))
                      && book.derive(own, name -> false).inputs().stream().noneMatch(lacking)));
    }
    return warnings;
  }

  /** The same for a recording, with its events and sets. */
  public static List<Diagnostic> replacedIn(Plan plan, Catalog catalog, Environment environment) {
    List<Measure> measures = plan.engine().measures();
    List<Diagnostic> warnings = replacedMetrics(catalog, environment, measures, List.of());
    for (Definitions file : unasked(environment)) {
      warnings.addAll(
          file.replacedEventsAndSets(measures.stream().map(Measure::name).toList(), plan.sets()));
    }
    return warnings;
  }

  /** The names of the metrics that the options ask for. */
  public static List<String> askedMetrics(Options.Given given) {
    return given.all("metric").stream().map(Definitions::metricName).toList();
  }
}
