package jcollect.collector.agent;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Environment;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;

/** The program's own marks: those of {@code jcollect.h}, and if asked for, Intel's. */
public final class Annotations implements Probe {
  /** {@code Kind} in annotations.h. */
  private static final List<SpanSite.Kind> KINDS =
      List.of(SpanSite.Kind.ROUTINE, SpanSite.Kind.REGION, SpanSite.Kind.FRAME, SpanSite.Kind.TASK);

  private final boolean regions;
  private final boolean itt;

  /** Takes which of them are expected. Regions are recorded in any case. */
  public Annotations(boolean regions, boolean itt) {
    this.regions = regions;
    this.itt = itt;
  }

  @Override
  public String option() {
    return itt ? "-itt" : "-regions";
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return Agent.LIBRARY;
  }

  @Override
  public Map<String, String> variables(String library, Environment environment) {
    return itt
        ? Map.of("INTEL_LIBITTNOTIFY64", library, "INTEL_ITTNOTIFY_GROUPS", "all")
        : Map.of();
  }

  @Override
  public Optional<SpanSite> site(int kind, long key, String name) {
    return kind > 0 && kind < KINDS.size()
        ? Optional.of(SpanSite.named(KINDS.get(kind), name.isEmpty() ? "[no name]" : name))
        : Optional.empty();
  }

  @Override
  public void warn(ProbeRun run) {
    Set<SpanSite.Kind> kinds = EnumSet.noneOf(SpanSite.Kind.class);
    run.entered().forEach(site -> kinds.add(site.kind()));
    if (itt
        && Collections.disjoint(
            kinds, List.of(SpanSite.Kind.FRAME, SpanSite.Kind.TASK, SpanSite.Kind.PAUSE))) {
      run.say(
          Diagnostic.warning(
              "-itt saw no frame, task or pause. Check that the program is linked with"
                  + " libittnotify, and was not built with INTEL_NO_ITTNOTIFY_API."));
    }
    run.sayIfTold(
        "too-many-frames",
        Diagnostic.partial(
            "Some ITT frames are not timed: 1,024 can be open at once. Look for frames that never"
                + " end."));
    run.sayIfTold(
        "too-many-events",
        Diagnostic.partial("Some ITT events are missing: a process can create 65,535."));
    if (regions
        && Collections.disjoint(kinds, List.of(SpanSite.Kind.REGION, SpanSite.Kind.PAUSE))) {
      run.say(Diagnostic.note("The program began no region: jcollect_begin was not called."));
    }
  }
}
