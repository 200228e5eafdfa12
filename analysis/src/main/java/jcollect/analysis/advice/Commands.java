package jcollect.analysis.advice;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Printable;
import jcollect.events.base.OsText;
import jcollect.events.output.OutputName;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Cause;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.Run;

/** The commands that a report recommends, for the run that it is of. */
record Commands(Dataset data) {
  private static final int LINE_WIDTH = 76;

  /** Those that {@code -arrays} does not bring by itself. */
  private static final List<String> SIMULATED_SETS = List.of("allcache", "imisses", "tlb", "flops");

  /** Records the same command with causes, in the same caches if it was simulated. */
  String explaining(String output) {
    return String.join(" ", words(output));
  }

  /** Present if ranks recorded themselves, so that the command lacks their launcher. */
  private Optional<JobRank> job() {
    return data.profile().jobRank().filter(job -> job.size() != 1);
  }

  private List<String> words(String output) {
    Run run = data.profile().run();
    List<String> words = new ArrayList<>();
    job()
        .ifPresent(
            job ->
                Collections.addAll(
                    words, "mpirun", "-n", job.size() == 0 ? "RANKS" : Long.toString(job.size())));
    Collections.addAll(
        words,
        "jcollect",
        "-arrays",
        "-engine",
        run.isSimulated() && !data.hasEstimates() ? "simulate" : "windows");
    for (String set : run.sets()) {
      if (SIMULATED_SETS.contains(set)) {
        words.add("-" + set);
      }
    }
    List<String> caches =
        run.simulatedCaches().stream()
            .filter(cache -> Cause.LEVELS.contains(cache.name()))
            .map(CacheLevel::spelling)
            .collect(Collectors.toCollection(ArrayList::new));
    if (!run.simulation().model().isEmpty()) {
      words.addAll(run.simulation().options());
    } else if (!caches.isEmpty()) {
      if (caches.size() == 2 && caches.get(1).startsWith("LLC")) {
        caches.add("L2=none");
      }
      caches.add("LINE=" + run.simulatedCaches().get(0).lineBytes());
      Collections.addAll(words, "-cache", String.join(",", caches));
    }
    if (!data.program().isEmpty()) {
      Collections.addAll(words, "-exe", data.program());
    }
    if (!output.equals(OutputName.USUAL_PROFILE)) {
      Collections.addAll(words, "-o", output);
    }
    // perf keeps its own command line, which is not the program's.
    boolean isPerfs =
        !run.command().isEmpty()
            && OsText.baseName(run.command().get(0)).matches("(simple)?perf[\\d_.-]*");
    words.addAll((run.command().isEmpty() || isPerfs) ? List.of("COMMAND") : run.command());
    return words.stream().map(Printable::shellWord).toList();
  }

  /**
   * Checks a change against the profile of that name, in lines that are too short to be wrapped.
   */
  List<String> checking(String profile) {
    String after = profile.equals("after.out") ? "after2.out" : "after.out";
    List<String> lines = new ArrayList<>();
    String line = "";
    for (String word : words(after)) {
      if (!line.isEmpty() && line.length() + word.length() > LINE_WIDTH) {
        lines.add(line + "\\");
        line = "";
      }
      line += word + " ";
    }
    lines.add(line.strip());

    BitSet ranks = data.selection().ranks();
    String ofOne =
        job().isPresent() && ranks.cardinality() == 1 ? " -rank " + ranks.nextSetBit(0) : "";
    lines.add("jprof compare " + Printable.shellWord(profile) + " " + after + ofOne);
    return lines;
  }
}
