package jcollect.cli.options;

import java.util.List;
import jcollect.events.base.Environment;
import jcollect.readers.imports.foreign.ImportOptions;

/** The options that say what a foreign file does not. */
public final class ForeignOptions {
  private ForeignOptions() {}

  public static void declare(Options options) {
    options.value("cpu", "MODEL", "The processor behind perf's counts, where they name none");
    options.value("symfs", "FOLDER", "Where perf.data's binaries are, under their recorded paths");
    options.value("kallsyms", "FILE", "The recorded machine's /proc/kallsyms");
    options.flag(
        "no-inline",
        "Take perf.data's routines from symbols, as perf report does:\n"
            + "much faster for a large binary");
  }

  /** For one of several profiles. An option that is given once for each has a value for each. */
  public static ImportOptions of(
      Options.Given given, int index, int count, boolean stacks, Environment environment) {
    return new ImportOptions(
        last(given.valuesFor("cpu", index, count)),
        last(given.valuesFor("symfs", index, count)),
        last(given.valuesFor("kallsyms", index, count)),
        stacks,
        !given.has("no-inline"),
        !given.has("no-source"),
        environment);
  }

  private static String last(List<String> values) {
    return values.isEmpty() ? "" : values.get(values.size() - 1);
  }
}
