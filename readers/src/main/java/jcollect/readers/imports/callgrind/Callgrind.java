package jcollect.readers.imports.callgrind;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Run;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.recording.Sources;

/** The importer of callgrind's format, of which cachegrind's is a part. */
public final class Callgrind implements Importer {
  private static final Pattern START =
      Pattern.compile(
          "\\s*+(?:# callgrind format|version: ?(?:1|0\\.9\\.\\d)\\s|creator:"
              + " |desc: |cmd: |events: |positions: |pid: )");
  private static final Pattern EVENTS =
      Pattern.compile("(?m)^(?:events: |creator: c|desc: I1 cache|# callgrind format)");
  private static final Pattern BODY = Pattern.compile("(?ms)^events: .*^fn=");

  /** The files of further threads, from {@code --separate-threads=yes}. */
  private final List<String> others;

  private final boolean ofThreads;

  public Callgrind() {
    others = List.of();
    ofThreads = false;
  }

  /** Takes the files that are added to the input. */
  public Callgrind(List<String> others) {
    this.others = others;
    ofThreads = true;
  }

  @Override
  public boolean recognises(Input input) {
    String head = input.textHead();
    return input.isText()
        && (START.matcher(head).lookingAt()
            ? EVENTS.matcher(head).find()
            : head.startsWith("#") && head.contains("\nfn=") && BODY.matcher(head).find());
  }

  @Override
  public void convert(Input input, int part, ImportOptions options, Destination to)
      throws IOException {
    CostFile file = new CostFile(input);
    CostEvents events = new CostEvents(file);
    List<Measure> measures = events.measures();
    boolean simulated = measures.stream().anyMatch(measure -> measure.basis() == Basis.SIMULATED);
    boolean mixed =
        simulated && measures.stream().anyMatch(measure -> measure.basis() != Basis.SIMULATED);
    String format =
        file.isValgrinds() && !file.header.containsKey("creator") ? Run.CACHEGRIND : Run.CALLGRIND;
    String command = file.header.getOrDefault("cmd", "");
    ImportedRun run =
        new ImportedRun(format, file.header.getOrDefault("creator", format))
            .command(command)
            .repeated(mixed ? 1 : 0);
    String lead =
        file.ownLines.stream()
            .filter(line -> line.startsWith("lead\t"))
            .map(line -> line.substring("lead\t".length()))
            .findFirst()
            .orElse(measures.get(0).name());
    ProfileWriter writer =
        to.begin(
            (simulated ? run.simulated(events.caches) : run).ledBy(lead), measures, events.metrics);

    String program = command.replaceFirst("\\s.*", "");
    String pid = file.header.getOrDefault("pid", "");
    int id = pid.matches("\\d{1,9}") ? Integer.parseInt(pid) : Context.UNKNOWN_ID;
    CostProfile profile =
        new CostProfile(events, to, writer, file.isValgrinds() && format.equals(Run.CALLGRIND));
    boolean withPaths;
    if (!ofThreads) {
      int[] byKind = new int[2];
      for (int kind = 0; kind < (mixed ? 2 : 1); kind++) {
        byKind[kind] = to.addProcess(id, program);
        if (mixed) {
          writer.endRepetition(kind == 1, Ending.UNKNOWN);
        }
      }
      withPaths =
          profile.write(
              file,
              measure -> byKind[mixed && measure.basis() == Basis.SIMULATED ? 1 : 0],
              options.stacks());
      file.diagnostics.forEach(to::add);
      explainThread(input, file, to);
    } else {
      int process =
          writer.add(new ProcessImage(id, program.isEmpty() ? CodeModule.UNKNOWN : program, true));
      withPaths = new CostThreads(file, profile, writer, process, options).write(input, others);
    }
    if (withPaths && profile.isFull()) {
      to.add(
          Diagnostic.warning(
              "The file has too many lines and calls to give each its paths, so the later ones"
                  + " count as truncated."));
    }
    if (options.keepSource()) {
      Sources sources = new Sources(writer, true);
      profile
          .files()
          .forEach(
              (source, routines) ->
                  routines.forEach(
                      routine -> sources.keep(source, routine, null, input.modifiedMillis())));
      sources.finish();
    }
    explain(file, events, withPaths, to);
    to.finish(Ending.UNKNOWN);
  }

  private static void explain(CostFile file, CostEvents events, boolean withPaths, Destination to) {
    if (file.isValgrinds() && !events.caches.isEmpty()) {
      to.add(
          Diagnostic.note(
              "Valgrind simulates two levels of LRU cache, which all threads share, and nothing"
                  + " between them. LLC_MISS_RATE is per reference that reached the last level,"
                  + " instruction fetches included; Valgrind's own 'LL miss rate' is per reference"
                  + " of any kind. Hardware hides many such misses."));
    } else if (file.isValgrinds() && !file.events.contains("D1mr")) {
      to.add(
          Diagnostic.note(
              "No caches were simulated. For misses, run Valgrind with --cache-sim=yes, or use"
                  + " jcollect -dcache."));
    } else if (!file.isValgrinds() && file.ownLines.isEmpty()) {
      to.add(
          Diagnostic.note(
              "The file is not Valgrind's, and does not say how its counts were taken. They are"
                  + " shown as it gives them."));
    }
    if (withPaths) {
      to.add(Run.ESTIMATED_PATHS);
    }
  }

  private static void explainThread(Input input, CostFile file, Destination to) {
    String thread = file.header.getOrDefault("thread", "");
    String all = input.name().replaceFirst("(?:(?<=\\d)\\.\\d{1,6})?-\\d{2,6}$", "");
    if (!thread.isEmpty()) {
      to.add(
          Diagnostic.note(
              "The file covers only thread "
                  + thread
                  + " of the program."
                  + (all.equals(input.name()) ? "" : " Name " + all + " to add up all threads.")));
    }
  }
}
