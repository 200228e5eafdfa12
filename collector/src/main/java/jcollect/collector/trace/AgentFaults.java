package jcollect.collector.trace;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;

/** What patches.c could not do, from its messages. */
final class AgentFaults {
  static final String WITHOUT_CHANGING_CODE =
      "build with -finstrument-functions, or use -elapsed, which samples";

  private static final Map<String, String> REASONS =
      Map.of(
          "forbidden",
              "the kernel or a security policy forbids changing code in memory; "
                  + WITHOUT_CHANGING_CODE,
          "differs",
              "the code in memory is not the file's, as under a debugger; " + WITHOUT_CHANGING_CODE,
          "no-space", "there is no free address space near its module; " + WITHOUT_CHANGING_CODE,
          "own-hooks",
              "the program takes the calls of -finstrument-functions for itself; build without that"
                  + " option, or use -elapsed");

  private AgentFaults() {}

  /** Warns of it all, and returns the routines that were left untraced. */
  static Set<SpanSite> report(ProbeRun run, List<SpanSite> sites) {
    Set<SpanSite> untraced = new HashSet<>();
    for (Map.Entry<String, String> reason : new TreeMap<>(REASONS).entrySet()) {
      List<String> routines = new ArrayList<>();
      for (int i = 0; i < sites.size(); i++) {
        if (run.messages().containsKey(reason.getKey() + "-" + Integer.toHexString(i))) {
          untraced.add(sites.get(i));
          routines.add(sites.get(i).name());
        }
      }
      if (!routines.isEmpty()) {
        run.say(
            Diagnostic.warning(
                "Could not trace " + Names.some(routines, 5) + ": " + reason.getValue() + "."));
      }
    }
    run.sayIfTold(
        "shadow-stack",
        Diagnostic.warning(
            "Nothing was traced, since the program's return addresses are guarded by a shadow"
                + " stack. Turn that off in GLIBC_TUNABLES, or use -elapsed."));
    run.sayIfTold(
        "unanswered",
        Diagnostic.warning(
            "{} was loaded while jcollect was stopped or busy, and ran on without being traced."));
    run.sayIfTold(
        "too-many-modules",
        Diagnostic.warning(
            "Only the first 4,096 modules of a process were searched for routines to trace."));
    run.sayIfTold(
        "too-many-instrumented",
        Diagnostic.warning("Only the first 131,072 instrumented routines were traced."));
    return run.messages().containsKey("shadow-stack") ? Set.copyOf(sites) : untraced;
  }
}
