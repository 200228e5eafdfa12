package jcollect.cli;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import jcollect.base.OsText;
import jcollect.catalog.Catalog;
import jcollect.catalog.Definitions;
import jcollect.catalog.DefinitionsFile;
import jcollect.launch.Environment;

/** Gathers the user's definitions, from the options and from the files that are read unasked. */
final class UserDefinitions {
  private static final String FILE_NAME = "jcollect.toml";

  private UserDefinitions() {}

  static void declare(Options options) {
    options.value(
        "metric", "NAME[=FORMULA]", "A metric to show, defined here or elsewhere. Repeatable");
    options.value("definitions", "FILE", "TOML with your own events, metrics and sets");
  }

  /** Nearest first: -metric, -definitions (the last first), this folder's file, the user's own. */
  static Catalog load(Options.Given given, Environment environment) {
    List<Definitions> layers = new ArrayList<>();
    for (String file : given.all("definitions")) {
      layers.add(0, DefinitionsFile.read(file));
    }
    layers.add(0, Definitions.ofOptions(given.all("metric")));
    List<String> usual = new ArrayList<>(List.of(FILE_NAME));
    environment
        .get("XDG_CONFIG_HOME")
        .filter(folder -> folder.startsWith("/"))
        .or(() -> environment.get("HOME").map(home -> home + "/.config"))
        .ifPresent(folder -> usual.add(folder + "/jcollect/" + FILE_NAME));
    for (String file : usual) {
      if (Files.exists(OsText.path(file))) {
        layers.add(DefinitionsFile.read(file));
      }
    }
    return new Catalog(layers);
  }

  /** The names of the metrics that the options ask for. */
  static List<String> askedMetrics(Options.Given given) {
    return given.all("metric").stream().map(Definitions::metricName).toList();
  }
}
