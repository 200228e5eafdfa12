package jcollect.readers.imports.gpulog;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Finds the processes and tables in what nvprof or PGPROF printed. */
final class Nvprof {
  static final String FORMAT = "nvprof or PGPROF";

  private static final Pattern STATUS = Pattern.compile("==([0-9]{1,9})== ?(.*)|={6,} ?(.*)");
  private static final Pattern FREQUENCY = Pattern.compile("Data collected at ([0-9]{1,6}) ?Hz.*");
  private static final int LONGEST_MESSAGE = 300;

  private final LogReader log;
  private @Nullable LoggedRun run;
  private @Nullable LoggedProcess process;
  private @Nullable ProfilerTable table;
  private @Nullable CpuTree tree;
  private String title = "";
  private String device = "";
  private boolean skipping;

  Nvprof(LogReader log) {
    this.log = log;
  }

  /** Returns whether the line belongs to the table or the tree that is being read. */
  boolean takeRow(String text) {
    return (table != null && table.take(text)) || (tree != null && tree.take(text));
  }

  /** Returns whether any other line is ours. Only a notable one is searched. */
  boolean take(String text, boolean notable) {
    int mark = notable ? text.indexOf("==") : -1;
    if (mark >= 0) {
      Matcher status = STATUS.matcher(text).region(mark, text.length());
      if (status.matches()) {
        boolean numbered = status.group(1) != null;
        String words =
            status.group(numbered ? 2 : 3).replaceFirst("(?<![\",;\\s])[\",;\\s]++$", "");
        return takeStatus(numbered ? Integer.parseInt(status.group(1)) : Context.UNKNOWN_ID, words);
      }
    }
    if (notable && !skipping && takeHeader(text)) {
      return true;
    }
    if (process != null && text.startsWith("Device \"")) {
      endTable();
      device = ProfilerTable.deviceNumber(text.substring("Device ".length()).replace("\"", ""));
    } else if (process != null && text.startsWith("Total CPU Page faults")) {
      say(Diagnostic.note("Unified memory: " + text + "."));
    } else if (process != null && text.startsWith("No API activities were profiled")) {
      answerHeading();
    } else if (process != null && text.startsWith("No kernels were profiled")) {
      process.sections.add("no kernels");
      answerHeading();
      say(
          Diagnostic.note(
              "The profiler saw no kernel: the program launched none, or ended without"
                  + " cudaDeviceReset() or cudaProfilerStop()."));
    } else {
      return false;
    }
    return true;
  }

  private boolean takeStatus(int pid, String words) {
    Matcher frequency = FREQUENCY.matcher(words);
    if (words.contains(" is profiling process ")) {
      finish();
      choose(log.profilerRun(hasResults()), pid);
      setCommand(words, "command: ");
    } else if (words.startsWith("Profiling application:")) {
      select(pid, "result");
      setCommand(words, "application: ");
    } else if (words.startsWith("CPU profiling result")) {
      begin(pid, "cpu", words);
      tree = new CpuTree(log, requireNonNull(run), !words.contains("top down"));
      requireNonNull(process).cpu = tree;
    } else if (words.startsWith("Profiling result")) {
      begin(pid, "result", words);
      requireNonNull(process).tablesDue++;
    } else if (words.startsWith("API calls")) {
      begin(pid, words, words);
      requireNonNull(process).tablesDue++;
    } else if (words.startsWith("OpenACC") || words.startsWith("Unified Memory profiling result")) {
      begin(pid, words, words);
    } else if (process == null) {
      return false;
    } else if (frequency.matches() && tree != null) {
      tree.end(Integer.parseInt(frequency.group(1)));
      tree = null;
    } else if (words.startsWith("Warning:") || words.startsWith("Error:")) {
      String said =
          "The profiler said: " + words.substring(0, Math.min(words.length(), LONGEST_MESSAGE));
      say(
          words.contains("invalid timestamps") || words.contains("not recorded")
              ? Diagnostic.partial(said)
              : Diagnostic.warning(said));
    } else if (words.endsWith(" result:")
        || words.equals("Dependency Analysis:")
        || words.startsWith("OpenMP")) {
      finish();
      skipping = true;
      process.sections.add("unread");
      answerHeading();
      say(Diagnostic.note("The section \"" + words.replace(":", "") + "\" is not read."));
    } else {
      return false;
    }
    return true;
  }

  private boolean hasResults() {
    return log.profilerRun(false).processes.stream().anyMatch(each -> !each.sections.isEmpty());
  }

  private void setCommand(String words, String label) {
    int at = words.indexOf(label);
    if (at >= 0 && run != null && run.command.isEmpty()) {
      run.command = words.substring(at + label.length());
    }
  }

  private void begin(int pid, String section, String words) {
    select(pid, section);
    requireNonNull(process).sections.add(section);
    title = words;
    device = "";
    skipping = false;
  }

  /** A process has each section once, so a second is another run's. */
  private void select(int pid, String section) {
    finish();
    if (run == null || process == null || (pid != Context.UNKNOWN_ID && pid != process.pid)) {
      choose(log.profilerRun(false), pid);
    }
    if (requireNonNull(process).sections.contains(section)) {
      choose(log.profilerRun(true), pid);
    }
  }

  private void choose(LoggedRun chosen, int pid) {
    run = chosen;
    process =
        chosen.processes.stream()
            .filter(each -> each.pid == pid && pid != Context.UNKNOWN_ID)
            .findFirst()
            .orElseGet(() -> log.addProcess(chosen, pid));
  }

  private boolean takeHeader(String text) {
    Columns columns = Columns.of(text);
    if (columns == null) {
      return false;
    }
    endTable();
    String section = "table " + title + device + columns.layout();
    if (process == null) {
      begin(Context.UNKNOWN_ID, "result", "");
    } else if (process.sections.contains(section)) {
      // Ranks' headings may all come before their tables.
      Optional<LoggedProcess> waiting =
          requireNonNull(run).processes.stream()
              .filter(each -> each.sections.equals(Set.of("result")))
              .findFirst();
      if (waiting.isPresent()) {
        process = waiting.get();
        say(
            Diagnostic.warning(
                "Ranks printed at the same time, so the sums are right, but not which process had"
                    + " what."));
      } else {
        choose(log.profilerRun(true), Context.UNKNOWN_ID);
      }
    }
    requireNonNull(process).sections.add(section);
    answerHeading();
    table = new ProfilerTable(log, requireNonNull(run), process, columns, title, device);
    return true;
  }

  private void answerHeading() {
    requireNonNull(process).tablesDue = Math.max(0, process.tablesDue - 1);
  }

  private void endTable() {
    if (table != null) {
      table.end();
      table = null;
    }
  }

  void finish() {
    endTable();
    if (tree != null) {
      tree.end(0);
      tree = null;
    }
  }

  private void say(Diagnostic diagnostic) {
    requireNonNull(run).say(diagnostic);
  }
}
