package jcollect.readers.imports.perfstat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Host;
import jcollect.events.profile.Run;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.meaning.RecordedCpu;
import org.jspecify.annotations.Nullable;

/**
 * The importer of {@code perf stat}'s output. Runs of one command with the same events are repeats.
 */
public final class PerfStat implements Importer {
  private @Nullable StatText text;

  @Override
  public boolean recognises(Input input) throws IOException {
    return input.isText() && text(input).isPerfs();
  }

  @Override
  public List<String> parts(Input input) throws IOException {
    List<List<CountedRun>> series = series(input);
    List<String> commands = series.stream().map(runs -> runs.get(0).command()).toList();
    boolean distinct = Set.copyOf(commands).size() == commands.size();
    return series.stream()
        .map(runs -> runs.get(0))
        .map(
            run ->
                distinct
                    ? run.command()
                    : (run.command() + " with " + Names.some(run.columns(), 3)).strip())
        .toList();
  }

  @Override
  public void convert(Input input, int part, ImportOptions options, Destination to)
      throws IOException {
    List<CountedRun> runs = series(input).get(part);
    if (runs.size() > Run.MAX_REPEATS) {
      throw new UserError(
          "cannot read " + input.name(),
          "it holds over " + Run.MAX_REPEATS + " runs of one command",
          "split it");
    }
    text(input).cut.ifPresent(to::add);
    CountedRun first = runs.get(0);
    if (runs.size() > 1 && (first.command().isEmpty() || first.everyCpu())) {
      to.add(
          Diagnostic.warning(
              "The file names no command, so its "
                  + runs.size()
                  + " runs with the same events are taken for repeats. If they are not, split"
                  + " it."));
    }
    RecordedCpu cpu = RecordedCpu.named(options.cpu());
    ImportedRun run =
        new ImportedRun("perf stat", "perf stat")
            .command(first.command())
            .on(new Host("", "", "", "", cpu.families(), 0, 0, List.of()));
    new CountedProfile(cpu, to).write(run, runs);
  }

  private List<List<CountedRun>> series(Input input) throws IOException {
    Map<List<Object>, List<CountedRun>> byKind = new LinkedHashMap<>();
    for (CountedRun run : text(input).runs()) {
      byKind.computeIfAbsent(run.kind(), kind -> new ArrayList<>()).add(run);
    }
    if (byKind.isEmpty()) {
      throw new UserError(
          "cannot read " + input.name(),
          recognises(input)
              ? "it has perf stat's heading, but no counts, nor ratios under their names"
              : "it holds nothing of perf stat's",
          "paste all that perf printed; if that is all, run it without --metric-only or --topdown");
    }
    return List.copyOf(byKind.values());
  }

  /** An importer serves one input. */
  private StatText text(Input input) throws IOException {
    if (text == null) {
      text = new StatText(input);
    }
    return text;
  }
}
