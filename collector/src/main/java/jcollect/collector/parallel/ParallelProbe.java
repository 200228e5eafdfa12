package jcollect.collector.parallel;

import java.util.Optional;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Environment;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;

/**
 * What the OpenMP and MPI probes have in common. Each stands in front of a runtime's calls, keeps
 * totals for each thread, and marks the agent's timeline, which places the samples.
 */
abstract class ParallelProbe implements Probe {
  private final String name;
  private final String files;

  /** Takes its own files, above those that both have. */
  ParallelProbe(String name, String files) {
    this.name = name;
    this.files = files;
  }

  /** Says what concerns this probe alone. */
  abstract void warnOfOwn(ProbeRun run, TotalsFacts facts);

  @Override
  public String option() {
    return "-" + name;
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return ProbeLibrary.of(
        name, name + "-agent", "parallel", "totals.h totals.c imports.c absent.c " + files);
  }

  @Override
  public boolean canBeSimulated() {
    return true;
  }

  @Override
  public Optional<Drain> drain(ProbeRun run) {
    return Optional.of(reader(run));
  }

  /** The site is known by its place's number until {@link Places} names it. */
  @Override
  public Optional<SpanSite> site(int kind, long key, String text) {
    return SpanSite.Kind.ofMark(kind).map(known -> SpanSite.named(known, Long.toHexString(key)));
  }

  @Override
  public void warn(ProbeRun run) {
    TotalsFacts facts = reader(run).facts;
    warnOfOwn(run, facts);
    if (facts.missed > 0) {
      run.say(
          Diagnostic.partial(
              facts.missed
                  + " regions, waits or calls are in no total: a thread can have 131,072 different"
                  + " ones, and teams nested 256 deep."));
    }
    if (run.hadNoRoom(name)) {
      run.say(
          Diagnostic.partial(
              "Some threads' regions and calls are missing: they could not make their files in "
                  + run.folder().path().getParent()
                  + ". Free some space there, or raise ulimit -f, -n or -v."));
    }
    if (facts.unmarkedThreads > 0) {
      run.say(
          Diagnostic.warning(
              "The program keeps starting threads. All are timed, but the events of "
                  + facts.unmarkedThreads
                  + " of them, beyond a process's first 256, are in no region or call."));
    }
  }

  private static TotalsReader reader(ProbeRun run) {
    return run.shared(TotalsReader.class, TotalsReader::new);
  }
}
