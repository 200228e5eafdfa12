package jcollect.cli.record;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jcollect.cli.options.Options;
import jcollect.cli.options.Seconds;
import jcollect.collector.probe.Probe;
import jcollect.collector.record.Detail;
import jcollect.events.base.UserError;

/** The options for calls, wall-clock time, phases and parts of a run. */
final class DetailOptions {
  private static final int LEAST_STACK_BYTES = 256;
  private static final int MOST_STACK_BYTES = 65_000;

  private DetailOptions() {}

  static void declare(Options options) {
    options.heading("Calls and wall-clock time");
    options.flag("stacks", "Call stacks, for jprof calls");
    options.value("stack-bytes", "N", "How much of the stack each sample copies (32768)");
    options.flag("elapsed", "Wall-clock time of every routine, sampled; for jprof elapsed");
    options.value(
        "trace", "ROUTINE[,...]", "Exact calls and times of these routines; * is any text");
    options.flag(
        "regions",
        "Follow jcollect.h or the Fortran module. Needed only in a\n"
            + "library, or behind a wrapper without -exe");
    options.flag("itt", "Follow frames, tasks and pauses that are annotated for VTune");
    ProbeOptions.declareParallel(options);
    options.heading("Which part of the run");
    options.value("delay", "S", "Start measuring after S seconds");
    options.value("duration", "S", "Stop measuring after S more; the command runs on");
    options.flag("start-paused", "Wait for the program, or -control, to resume");
    options.value("control", "FIFO", "Obey the lines pause, resume and stop from this FIFO");
    options.value("pid", "PID", "Measure a running process, until it ends, -duration or Ctrl-C");
  }

  static Detail detail(Options.Given given) {
    int stackBytes = given.count("stack-bytes", "bytes").orElse(0);
    if (given.has("stack-bytes")
        && (stackBytes < LEAST_STACK_BYTES || stackBytes > MOST_STACK_BYTES)) {
      throw new UserError(
          "cannot use -stack-bytes " + stackBytes,
          "it is out of range",
          "give from " + LEAST_STACK_BYTES + " to " + MOST_STACK_BYTES);
    }
    if (given.has("control") && given.text("control", "").isEmpty()) {
      throw new UserError("cannot use -control", "its name is empty", "name a FIFO");
    }
    if (given.has("delay") && given.has("start-paused")) {
      throw new UserError(
          "cannot use -delay with -start-paused",
          "-delay starts paused already, and resumes by itself",
          "leave one out");
    }
    long duration = given.has("duration") ? Seconds.nanos(given, "duration") : 0;
    if (given.has("duration") && duration == 0) {
      throw new UserError("cannot use -duration 0", "nothing would be measured", "give more");
    }
    return new Detail(
        given.has("stacks") || given.has("elapsed") || given.has("stack-bytes"),
        stackBytes & ~7,
        given.has("elapsed"),
        routines(given.all("trace")),
        given.has("regions"),
        given.has("itt"),
        ProbeOptions.preloaded(given),
        given.has("delay") ? Seconds.nanos(given, "delay") : 0,
        duration,
        given.has("start-paused"),
        given.text("control", ""),
        given.has("pid") ? pid(given) : 0);
  }

  private static int pid(Options.Given given) {
    String text = given.text("pid", "").strip();
    if (!text.matches("[1-9][0-9]{0,8}") || given.all("pid").size() > 1) {
      throw new UserError(
          "cannot use -pid " + text, "it is not the number of one process", "see ps -u $USER");
    }
    if (!given.words().isEmpty()) {
      throw new UserError(
          "cannot run " + given.words().get(0),
          "-pid takes no COMMAND",
          "leave it out; -duration S ends the recording");
    }
    List<String> starting = new ArrayList<>(List.of("trace", "regions", "itt"));
    for (Probe probe : ProbeOptions.asked(given)) {
      starting.add(probe.option().substring(1));
    }
    Collections.addAll(starting, "repeat", "before", "after", "warmup");
    for (String option : starting) {
      if (given.has(option)) {
        throw new UserError(
            "cannot use -" + option + " with -pid",
            "it needs jcollect to start the program",
            "give the command in place of -pid; -elapsed and -stacks work on a running process");
      }
    }
    if (given.has("start-paused") && !given.has("control")) {
      throw new UserError(
          "cannot use -start-paused with -pid", "nothing could resume it", "add -control FIFO");
    }
    return Integer.parseInt(text);
  }

  /** Commas within a C++ name's brackets do not part names. */
  private static List<String> routines(List<String> lists) {
    Set<String> names = new LinkedHashSet<>();
    for (String list : lists) {
      int depth = 0;
      int start = 0;
      for (int i = 0; i <= list.length(); i++) {
        char c = i < list.length() ? list.charAt(i) : ',';
        boolean inOperator = list.substring(start, i).matches(".*operator[<>=-]*");
        depth += c == '(' || (c == '<' && !inOperator) ? 1 : 0;
        depth -= c == ')' || (c == '>' && !inOperator) ? 1 : 0;
        if (c == ',' && (depth <= 0 || i == list.length())) {
          names.add(list.substring(start, i).strip());
          start = i + 1;
          depth = 0;
        }
      }
    }
    if (names.contains("")) {
      throw new UserError(
          "cannot use -trace " + String.join(",", lists),
          "a name in it is empty",
          "write, say: -trace solve,touch");
    }
    return List.copyOf(names);
  }
}
