package jcollect.readers.imports.callgrind;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import jcollect.events.base.UserError;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.Input;

/** Adds up the files of {@code --separate-threads=yes}, one at a time, each as its own thread. */
final class CostThreads {
  private final CostFile first;
  private final CostProfile profile;
  private final ProfileWriter writer;
  private final int process;
  private final ImportOptions options;

  /** By callgrind's number of the thread, which counts from 1. */
  private final SortedMap<Integer, Integer> contexts = new TreeMap<>();

  private boolean withPaths;

  CostThreads(
      CostFile first,
      CostProfile profile,
      ProfileWriter writer,
      int process,
      ImportOptions options) {
    this.first = first;
    this.profile = profile;
    this.writer = writer;
    this.process = process;
    this.options = options;
  }

  /** Takes the first file's input, and the others' names. Returns whether there are call paths. */
  boolean write(Input input, List<String> others) throws IOException {
    add(input.name(), first);
    for (String name : others) {
      try (Input other = new Input(name, options.environment())) {
        CostFile file = new CostFile(other);
        if (isOfTheRun(file)) {
          add(name, file);
        } else {
          writer.add(
              Diagnostic.warning(
                  name + " is left out: it is of another run than " + input.name() + "."));
        }
      } catch (UserError damaged) {
        writer.add(
            Diagnostic.partial(
                "A thread is left out: " + damaged.problem() + " (" + damaged.observed() + ")."));
      }
    }
    if (contexts.size() < contexts.lastKey()) {
      writer.add(
          Diagnostic.partial(
              "Threads are numbered up to "
                  + contexts.lastKey()
                  + ", but only "
                  + contexts.size()
                  + " have a file that was read."));
    }
    writer.add(
        Diagnostic.note(
            "The files of "
                + contexts.size()
                + " threads are added up. -by thread shows each, numbered from 0 where callgrind"
                + " counts from 1."));
    return withPaths;
  }

  private boolean isOfTheRun(CostFile file) {
    return file.events.equals(first.events)
        && Stream.of("pid", "cmd")
            .allMatch(key -> Objects.equals(file.header.get(key), first.header.get(key)));
  }

  private void add(String name, CostFile file) {
    int thread = Math.max(1, Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)));
    int context =
        contexts.computeIfAbsent(thread, unseen -> writer.add(new Context(process, thread - 1, 0)));
    withPaths |= profile.write(file, measure -> context, options.stacks());
    file.diagnostics.forEach(
        said -> writer.add(new Diagnostic(said.level(), name + ": " + said.text())));
  }
}
