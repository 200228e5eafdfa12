package jcollect.readers.imports.perfdata;

import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.SampleLayout;

/** What a recording lacks because of the options that it was made with. */
final class Gaps {
  private Gaps() {}

  /** Takes the processes before their threads without samples are written. */
  static List<Diagnostic> of(List<Attr> attrs, Processes processes) {
    List<Diagnostic> found = new ArrayList<>();
    if (attrs.stream().anyMatch(Attr::overwrites)) {
      found.add(
          Diagnostic.warning(
              "With --overwrite perf keeps only the latest samples of each processor, so the totals"
                  + " may cover only the end of the run."));
    }
    long unsampled =
        attrs.stream().anyMatch(attr -> attr.has(PerfAttr.INHERIT) && !attr.isDummy())
            ? 0
            : processes.startedUnsampled();
    if (unsampled > 0) {
      found.add(
          Diagnostic.warning(
              "Threads or child processes without samples: "
                  + unsampled
                  + ". They may not have been idle: with :S, --per-thread or --no-inherit, perf"
                  + " does not follow those that a command starts, and the totals lack their"
                  + " work."));
    }
    if (attrs.stream().noneMatch(attr -> attr.records(SampleLayout.PERF_SAMPLE_TIME))) {
      found.add(
          Diagnostic.note(
              "The samples have no times, so all count at the start, and those near an exec or the"
                  + " loading of a library may be given to the wrong code. perf record -T adds"
                  + " them."));
    }
    return found;
  }
}
