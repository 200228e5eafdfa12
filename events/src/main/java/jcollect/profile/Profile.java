package jcollect.profile;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All of a profile but its samples, which readers take as a stream of {@link SampleBatch}es.
 *
 * @param metrics the definitions that came with the recording; built-in ones are not stored
 * @param ending absent if the recording stopped before the command did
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
    List<Diagnostic> diagnostics,
    Optional<Ending> ending) {

  public boolean isPartial() {
    return diagnostics.stream().anyMatch(d -> d.level() == Diagnostic.Level.PARTIAL);
  }
}
