package jcollect.collector.parallel;

import java.util.ArrayList;
import java.util.List;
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

  /** Why it saw nothing, if so. */
  abstract Optional<String> whyNothing(ProbeRun run, TotalsFacts facts);

  /** What was cut short. */
  abstract List<String> losses(ProbeRun run, TotalsFacts facts);

  /** Pairs of a message and its warning, in which {} stands for what the message is about. */
  abstract List<String> warningsByMessage();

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
  public List<Diagnostic> warnings(ProbeRun run) {
    TotalsFacts facts = reader(run).facts;
    List<Diagnostic> all = new ArrayList<>();
    whyNothing(run, facts)
        .ifPresent(why -> all.add(Diagnostic.warning(option() + " saw nothing: " + why)));
    losses(run, facts).forEach(text -> all.add(Diagnostic.partial(text)));
    if (facts.missed > 0) {
      all.add(
          Diagnostic.partial(
              facts.missed
                  + " regions, waits or calls are in no total: a thread can have 131,072 different"
                  + " ones, and teams nested 256 deep."));
    }
    if (run.hadNoRoom(name)) {
      all.add(
          Diagnostic.partial(
              "Some threads' regions and calls are missing: they could not make their files in "
                  + run.folder().path().getParent()
                  + ". Free some space there, or raise ulimit -f, -n or -v."));
    }
    List<String> pairs = warningsByMessage();
    for (int i = 0; i < pairs.size(); i += 2) {
      String about = run.messages().get(pairs.get(i));
      if (about != null) {
        all.add(Diagnostic.warning(pairs.get(i + 1).replace("{}", about)));
      }
    }
    if (facts.unmarkedThreads > 0) {
      all.add(
          Diagnostic.warning(
              "The program keeps starting threads. All are timed, but the events of "
                  + facts.unmarkedThreads
                  + " of them, beyond a process's first 256, are in no region or call."));
    }
    return all;
  }

  private static TotalsReader reader(ProbeRun run) {
    return run.shared(TotalsReader.class, TotalsReader::new);
  }
}
