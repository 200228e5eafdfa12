package jcollect.collector.trace;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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

  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final Set<SpanSite> untraced = new HashSet<>();

  AgentFaults(Map<String, String> messages, List<SpanSite> sites) {
    new TreeMap<>(REASONS)
        .forEach(
            (word, reason) -> {
              List<String> routines = new ArrayList<>();
              for (int i = 0; i < sites.size(); i++) {
                if (messages.containsKey(word + "-" + Integer.toHexString(i))) {
                  untraced.add(sites.get(i));
                  routines.add(sites.get(i).name());
                }
              }
              if (!routines.isEmpty()) {
                warn("Could not trace " + Names.some(routines, 5) + ": " + reason);
              }
            });
    if (messages.containsKey("shadow-stack")) {
      untraced.addAll(sites);
      warn(
          "Nothing was traced, since the program's return addresses are guarded by a shadow stack."
              + " Turn that off in GLIBC_TUNABLES, or use -elapsed");
    }
    if (messages.containsKey("unanswered")) {
      warn(
          messages.get("unanswered")
              + " was loaded while jcollect was stopped or busy, and ran on without being traced");
    }
    if (messages.containsKey("too-many-modules")) {
      warn("Only the first 4,096 modules of a process were searched for routines to trace");
    }
    if (messages.containsKey("too-many-instrumented")) {
      warn("Only the first 131,072 instrumented routines were traced");
    }
  }

  private void warn(String sentence) {
    diagnostics.add(Diagnostic.warning(sentence + "."));
  }

  List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  boolean explains(SpanSite site) {
    return untraced.contains(site);
  }
}
