package jcollect.readers.imports.perfstat;

import java.util.List;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;

/**
 * One run of {@code perf stat}.
 *
 * @param command empty if the file does not name it
 * @param everyCpu whether the counters were those of processors, and not of a command
 */
public record CountedRun(
    String command,
    boolean everyCpu,
    List<Count> counts,
    List<PrintedRatio> ratios,
    Ending ending,
    List<Diagnostic> diagnostics) {
  /** What two runs must share to be repeats of one. */
  List<Object> kind() {
    return List.of(command, columns());
  }

  /** Its events; or its ratios, where it has nothing else. */
  List<String> columns() {
    return counts.isEmpty()
        ? ratios.stream().map(PrintedRatio::column).distinct().toList()
        : counts.stream().map(Count::event).toList();
  }
}
