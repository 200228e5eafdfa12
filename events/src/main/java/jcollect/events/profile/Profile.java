package jcollect.events.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All of a profile but its samples, which readers take as a stream of {@link SampleBatch}es.
 *
 * @param metrics the definitions that came with the recording; built-in ones are not stored
 * @param totals of the one run; those of repetitions are their own
 * @param repetitions empty unless the command was repeated
 * @param ending absent if the recording stopped before the command did, or a foreign file does not
 *     time it. Of a repeated command, it has the mean times of the native runs.
 * @param jobRank present if ranks recorded themselves, each into a file of its own
 */
public record Profile(
    Run run,
    List<Measure> measures,
    List<Metric> metrics,
    List<ProcessImage> processes,
    List<Context> contexts,
    List<CodeModule> modules,
    List<Location> locations,
    List<StackNode> stacks,
    List<Total> totals,
    Map<String, SourceText> sources,
    Build build,
    List<Repetition> repetitions,
    List<Diagnostic> diagnostics,
    Optional<Ending> ending,
    Spans spans,
    Memory memory,
    Optional<JobRank> jobRank) {

  public boolean isPartial() {
    return diagnostics.stream().anyMatch(d -> d.level() == Diagnostic.Level.PARTIAL);
  }

  /**
   * Whether its events were only counted, so that it has no code. It may have threads and spans.
   */
  public boolean hasOnlyTotals() {
    // They are the first thing that such a profile tells of.
    return !modules.isEmpty() && modules.get(0).kind() == ModuleKind.WHOLE_RUN;
  }

  /** Whether the accelerator was watched, even if it did nothing. */
  public boolean watchesGpu() {
    return spans.hasTotals(SpanSite.Family.GPU)
        || hasMeasure("LAUNCHES")
        || run.sets().contains("openacc")
        || run.sets().contains("cuda");
  }

  /** Whether another tool counted within regions, and nothing outside them. */
  public boolean countsOnlyRegions() {
    return run.isImported() && hasOnlyTotals() && spans.anyOnHost();
  }

  /** Whether threads were sampled both on and off the processor, which gives wall-clock time. */
  public boolean samplesElapsedTime() {
    return hasMeasure(Measure.OFF_CPU_TIME) && Measure.timerAmong(measures) >= 0;
  }

  /** Whether it has any wall-clock time of routines or regions, traced or sampled. */
  public boolean hasElapsedTime() {
    return spans.anyOnHost() || samplesElapsedTime();
  }

  private boolean hasMeasure(String name) {
    for (Measure measure : measures) {
      if (measure.name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it tells threads apart. */
  public boolean knowsThreads() {
    return contexts.isEmpty() || contexts.get(0).tid() != Context.UNKNOWN_ID;
  }

  /** The ending, unless its times are the simulator's and so say nothing of the program. */
  public Optional<Ending> nativeEnding() {
    return run.isSimulated() && run.repeats() == 0 ? Optional.empty() : ending;
  }

  /** The same measurements, with sources or remarks that were found afterwards. */
  public Profile annotated(
      Map<String, SourceText> newSources, Build newBuild, List<Diagnostic> more) {
    List<Diagnostic> all = new ArrayList<>(diagnostics);
    all.addAll(more);
    return with(newSources, newBuild, List.copyOf(all), spans);
  }

  /** The same, for a reader that has kept only the samples of one part of the run. */
  public Profile limitedTo(Limit part) {
    return with(sources, build, diagnostics, spans.limitedTo(part));
  }

  /** The same, with its instructions numbered anew. */
  public Profile withCode(List<Location> newLocations, List<StackNode> newStacks, Spans newSpans) {
    return new Profile(
        run,
        measures,
        metrics,
        processes,
        contexts,
        modules,
        newLocations,
        newStacks,
        totals,
        sources,
        build,
        repetitions,
        diagnostics,
        ending,
        newSpans,
        memory,
        jobRank);
  }

  private Profile with(
      Map<String, SourceText> newSources, Build newBuild, List<Diagnostic> all, Spans newSpans) {
    return new Profile(
        run,
        measures,
        metrics,
        processes,
        contexts,
        modules,
        locations,
        stacks,
        totals,
        newSources,
        newBuild,
        repetitions,
        all,
        ending,
        newSpans,
        memory,
        jobRank);
  }
}
