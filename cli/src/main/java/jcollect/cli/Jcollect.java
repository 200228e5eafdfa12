package jcollect.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.catalog.Catalog;
import jcollect.catalog.EventSet;
import jcollect.catalog.EventSpec;
import jcollect.catalog.Processors;
import jcollect.counters.EventResolver;
import jcollect.launch.CannotRun;
import jcollect.launch.Command;
import jcollect.launch.Environment;
import jcollect.launch.Inheritance;
import jcollect.launch.Signals;
import jcollect.linux.Jna;
import jcollect.linux.Threads;
import jcollect.machine.Machine;
import jcollect.perf.Kernel;
import jcollect.plan.Planner;
import jcollect.plan.Request;
import jcollect.profile.CacheLevel;
import jcollect.profile.Diagnostic;
import jcollect.profile.Ending;
import jcollect.profile.Host;
import jcollect.record.Engine;
import jcollect.record.OutputFile;
import jcollect.record.Plan;
import jcollect.record.ProgramFilter;
import jcollect.record.Recorder;
import jcollect.simulate.Simulator;
import jcollect.simulate.SimulatorBuild;

/** The command that records. It ends as the recorded command ended. */
final class Jcollect {
  static final String DEFAULT_OUTPUT = "jprof.out";

  private static final int OWN_FAILURE = 125;
  private static final int KILLED_BY_SIGNAL = 128;
  private static final String USAGE =
      """
      Usage: jcollect [options] [--] COMMAND [ARG...]

      Runs COMMAND, and records where its time or its cache misses go, for jprof to report.
      Options take one dash or two.

        jcollect -dcache -exe ./mgrid ./run.sh
        jprof
      """;

  private final Console console;
  private final Inheritance inheritance;
  private final Kernel kernel;
  private final Path systemRoot;

  /** Takes the kernel, and the folder that holds {@code proc} and {@code sys}. */
  Jcollect(Console console, Inheritance inheritance, Kernel kernel, Path systemRoot) {
    this.console = console;
    this.inheritance = inheritance;
    this.kernel = kernel;
    this.systemRoot = systemRoot;
  }

  static Options options() {
    Options options = new Options("jcollect", true);
    options.heading("What to record (-time unless anything else is named)");
    for (EventSet set : EventSet.builtIns()) {
      options.flag(set.name(), set.about());
    }
    options.value("set", "NAME", "A set by name: one of those, or your own");
    options.value(
        "event",
        "SPEC",
        "NAME[:PERIOD[:UNITMASK[:KERNEL[:USER]]]], or as perf spells it:\n"
            + "cache-misses:u, r412e, cpu/event=0x2e,umask=0x41/. Repeatable");
    UserDefinitions.declare(options);
    options.heading("How");
    options.value(
        "exe", "PROGRAM", "COMMAND is a wrapper: report on the processes that run PROGRAM");
    options.value("interval", "MS", "Aimed-for time between samples, from 0.01 to 1000 (1)");
    options.value(
        "engine",
        "WHICH",
        "hardware, simulate, or auto (the default): simulate a cache\n"
            + "set only where its counters are missing");
    options.value(
        "cache",
        "LEVELS",
        "Simulated sizes and ways: L1D=32K:8,L2=512K:8,LLC=32M:16.\n"
            + "Levels left out are this machine's");
    options.value(
        "o",
        "FILE",
        "The profile (jprof.out); an earlier one is kept as FILE.old.\n"
            + "%p pid, %h host, %r rank, %q{VAR} a variable, %% a percent sign");
    options.flag("no-source", "Keep source text out of the profile");
    options.flag("quiet", "No closing summary");
    options.heading("Without a COMMAND");
    options.value("list-events", "[WORD]", "What can be measured here");
    options.value("cpu", "MODEL", "With -list-events: for another processor, such as zen4");
    options.flag("check-events", "Whether the counters count what they should");
    options.value("format", "FORM", "For those two: text, csv, json or markdown");
    options.flag("prepare", "Build the simulator now, for nodes that have no compiler");
    options.flag("help", "This text");
    options.flag("version", "The version");
    return options;
  }

  int run(List<String> words) {
    try {
      Options options = options();
      Options.Given given = options.parse(words);
      if (given.has("help")) {
        console.print(USAGE + options.help());
      } else if (given.has("version")) {
        console.print("jcollect " + Main.version() + "\n");
      } else if (given.has("list-events") || given.has("check-events") || given.has("prepare")) {
        inquire(given);
      } else {
        return record(given);
      }
      return 0;
    } catch (CannotRun e) {
      console.fail(e.error());
      return e.status();
    } catch (UserError e) {
      console.fail(e);
    } catch (RuntimeException | Error e) {
      console.crash(e);
    }
    return OWN_FAILURE;
  }

  private void inquire(Options.Given given) {
    if (!given.words().isEmpty()) {
      throw new UserError(
          "cannot run " + given.words().get(0),
          "-list-events, -check-events and -prepare take no COMMAND",
          "run them by themselves");
    }
    Format format = given.choice("format", Format.TEXT);
    Catalog catalog = UserDefinitions.load(given, inheritance.environment());
    String word = given.text("list-events", "");
    if (given.has("cpu") && given.has("list-events")) {
      catalog.check(List.of(), List.of(), name -> true);
      console.print(
          EventListing.forFamilies(Processors.named(given.text("cpu", "")), catalog, word), format);
      return;
    }
    refuseStray(given, "cpu");
    Machine machine = machine(catalog, given);
    if (given.has("prepare")) {
      console.tell(
          "the simulator is ready in "
              + OsText.name(new SimulatorBuild(inheritance.environment()).ensure()));
    }
    if (given.has("list-events")) {
      console.print(
          EventListing.forMachine(kernel, machine, catalog, inheritance.environment(), word),
          format);
    }
    if (given.has("check-events")) {
      console.print(CheckReport.of(kernel, machine, catalog, given.all("event")), format);
    }
  }

  private Machine machine(Catalog catalog, Options.Given given) {
    Jna.load();
    Machine machine = new Machine(systemRoot, Threads.cpuset());
    List<String> named = new ArrayList<>();
    for (String list : given.all("event")) {
      for (String spec : EventSpec.splitList(list)) {
        named.add(EventSpec.parse(spec).terms().getOrDefault("name", ""));
      }
    }
    catalog.check(machine.familyMetrics(), named, new EventResolver(machine, catalog)::knows);
    return machine;
  }

  private int record(Options.Given given) {
    if (given.words().isEmpty()) {
      throw new UserError(
          "nothing to record",
          "no COMMAND follows the options",
          "write, say: jcollect -dcache ./program; or see jcollect -help");
    }
    refuseStray(given, "cpu");
    refuseStray(given, "format");
    Environment environment = inheritance.environment();
    Request request = request(given);
    Catalog catalog = UserDefinitions.load(given, environment);
    Machine machine = machine(catalog, given);
    Host host = machine.describe();
    Command command = Command.find(given.words(), environment);
    command.checkInterpreter();
    ProgramFilter filter = new ProgramFilter(given.text("exe", ""), environment);
    Optional<Diagnostic> doubt = filter.check(environment);
    String name = OutputFile.expand(given.text("o", DEFAULT_OUTPUT), environment, host.name());
    List<String> inUse = new ArrayList<>(filter.files());
    inUse.add(command.path());
    inheritance.descriptors().forEach(fd -> inUse.add("/proc/self/fd/" + fd));
    Recorder.Outcome outcome = null;
    try (OutputFile output = new OutputFile(name, inUse)) {
      Plan plan = new Planner(kernel, machine, catalog, request).plan(command, filter, console);
      try (Engine engine = plan.engine()) {
        if (!engine.simulatedCaches().isEmpty()) {
          console.tell(notice(engine));
        }
        plan.notes().forEach(console::say);
        doubt.ifPresent(console::say);
        Recorder recorder =
            new Recorder(inheritance, host, filter, !given.has("no-source"), console);
        outcome = recorder.record(command, plan, output, "jcollect " + Main.version());
      }
    } catch (IOException e) { // A network file system may report a full disk only on closing.
      console.say(
          Diagnostic.warning("Cannot finish writing " + name + ": " + UserError.reason(e) + "."));
    }
    if (outcome == null) {
      return OWN_FAILURE;
    }
    outcome.file().ifPresent(file -> ClosingSummary.tell(console, file, given.has("quiet")));
    return endAs(outcome.ending());
  }

  private static String notice(Engine engine) {
    List<String> caches = engine.simulatedCaches().stream().map(CacheLevel::spelling).toList();
    return "simulating "
        + String.join(",", caches)
        + ". The program runs "
        + Simulator.SLOWDOWN
        + ".";
  }

  private static int endAs(Ending ending) {
    if (ending.signal() == 0) {
      return ending.exitStatus();
    }
    Signals.dieOf(ending.signal());
    return KILLED_BY_SIGNAL
        + ending.signal(); // A container's first process cannot die of its own signal.
  }

  private static Request request(Options.Given given) {
    Set<String> sets = new LinkedHashSet<>();
    for (String option : given.names()) {
      if (option.equals("set")) {
        given.all("set").forEach(list -> sets.addAll(List.of(list.split(","))));
      }
      for (EventSet set : EventSet.builtIns()) {
        if (set.name().equals(option)) {
          sets.add(option);
        }
      }
    }
    return new Request(
        List.copyOf(sets),
        given.all("event"),
        UserDefinitions.askedMetrics(given),
        given.choice("engine", Request.EngineChoice.AUTO),
        String.join(",", given.all("cache")),
        intervalNanos(given.text("interval", "1")));
  }

  /** A decimal comma is taken too, unless it could be a separator of thousands. */
  private static long intervalNanos(String text) {
    String problem = "cannot use -interval " + text;
    String number = text.strip().replaceFirst(" ?(?i)ms$", "");
    if (!number.matches("[0-9]{0,12}[.,]?[0-9]{1,12}") || number.matches("[1-9][0-9]*,[0-9]{3}")) {
      throw new UserError(
          problem, "it is not a plain number of milliseconds", "write, say, 1 or 0.25");
    }
    double millis = Double.parseDouble(number.replace(',', '.'));
    if (millis < 0.01 || millis > 1000) {
      throw new UserError(problem, "it is out of range", "give from 0.01 to 1000 milliseconds");
    }
    return Math.round(millis * 1e6);
  }

  private static void refuseStray(Options.Given given, String option) {
    if (given.has(option)) {
      throw new UserError(
          "cannot use -" + option + " here", "it belongs with -list-events", "leave it out");
    }
  }
}
