package jcollect.readers.imports.gpulog;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import org.jspecify.annotations.Nullable;

/** What a log holds of one run. */
final class LoggedRun {
  private static final int MOST_DIAGNOSTICS = 20;

  final String format;
  final long firstLine;
  final List<LoggedProcess> processes = new ArrayList<>();
  final Set<Diagnostic> diagnostics = new LinkedHashSet<>();
  @Nullable ComputeFigures compute;
  String command = "";
  boolean saysCuptiIsMissing;
  long wallNanos = Ending.UNKNOWN_TIME;
  long userNanos = Ending.UNKNOWN_TIME;
  long systemNanos = Ending.UNKNOWN_TIME;

  LoggedRun(String format, long firstLine) {
    this.format = format;
    this.firstLine = firstLine;
  }

  LoggedProcess addProcess(int pid) {
    LoggedProcess process = new LoggedProcess(pid);
    processes.add(process);
    return process;
  }

  void say(Diagnostic diagnostic) {
    if (diagnostics.size() < MOST_DIAGNOSTICS
        || diagnostics.stream().noneMatch(said -> said.level() == diagnostic.level())) {
      diagnostics.add(diagnostic);
    } else if (!diagnostics.contains(diagnostic)) {
      diagnostics.add(Diagnostic.note("Further messages about this log are not shown."));
    }
  }

  String describe() {
    return format + " at line " + firstLine;
  }
}
