package jcollect.cli.record;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.machine.CheckReport;
import jcollect.analysis.machine.EventListing;
import jcollect.analysis.machine.SpeedsReport;
import jcollect.cli.options.Options;
import jcollect.cli.options.UserDefinitions;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.cli.output.ThisProcess;
import jcollect.collector.check.EventCheck;
import jcollect.collector.check.EventInventory;
import jcollect.collector.check.MachineState;
import jcollect.collector.counters.EventResolver;
import jcollect.collector.launch.CannotRun;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Jna;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Refusal;
import jcollect.collector.simulate.SimulatedProcessor;
import jcollect.collector.simulate.SimulatorBuild;
import jcollect.collector.speeds.KeptSpeeds;
import jcollect.collector.speeds.SpeedTrials;
import jcollect.collector.trial.Workshop;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.CountCheck;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.MeasuredSpeeds;
import jcollect.events.catalog.Processors;

/** The command that records. It ends as the recorded command ended. */
public final class Jcollect {
  private static final String USAGE =
      """
      Usage: jcollect [options] [--] COMMAND [ARG...]
             jcollect [options] -pid PID
             jcollect [options] -before 'COMMAND' -after 'COMMAND'
             jcollect -tune -build 'COMMAND' [--] COMMAND [ARG...]

      Runs COMMAND, and records where its time or its cache misses go, for jprof to report.
      Options take one dash or two.

        jcollect ./solver; jprof                       # Where does the time go?
        jcollect -dcache -exe ./mgrid ./run.sh; jprof  # Where are the cache misses?
        jcollect -arrays ./solver; jprof advise        # What should I change?
        jcollect -before ./solver -after ./tiled       # Did my change help?
        jcollect -tune -build make ./solver            # Try changes for me, and write a patch
      """;

  private static final List<String> INQUIRIES =
      List.of("list-events", "check-events", "measure-machine", "prepare");

  private final Console console;
  private final Inheritance inheritance;
  private final Kernel kernel;
  private final Path systemRoot;

  /** Takes the kernel, and the folder that holds {@code proc} and {@code sys}. */
  public Jcollect(Console console, Inheritance inheritance, Kernel kernel, Path systemRoot) {
    this.console = console;
    this.inheritance = inheritance;
    this.kernel = kernel;
    this.systemRoot = systemRoot;
  }

  static Options options() {
    Options options = new Options("jcollect", true);
    RecordOptions.declare(options);
    RepeatCommand.declare(options);
    TuneCommand.declare(options);
    options.heading("Without a COMMAND");
    options.value("list-events", "[WORD]", "What can be measured here");
    options.flag("check-events", "Whether the counters count what they should");
    options.flag(
        "measure-machine", "Latencies, bandwidths and peak arithmetic, kept for MODEL_TIME");
    options.value(
        "format", "FORM", "For those three, -before and -tune: text, csv, json or markdown");
    options.flag("prepare", "Build the native helpers now, for nodes with no compiler");
    options.flag("help", "This text");
    options.flag("version", "The version");
    return options;
  }

  public int run(List<String> words) {
    try {
      Options options = options();
      Options.Given given = options.parse(words);
      if (given.has("help")) {
        console.print(USAGE + options.help());
      } else if (given.has("version")) {
        console.print("jcollect " + ThisProcess.version() + "\n");
      } else if (!Collections.disjoint(INQUIRIES, given.names())) {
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
    return CannotRun.OWN_FAILURE;
  }

  private void inquire(Options.Given given) {
    if (!given.words().isEmpty()) {
      throw new UserError(
          "cannot run " + given.words().get(0),
          "-list-events, -check-events, -measure-machine and -prepare take no COMMAND",
          "run them by themselves");
    }
    Format format = given.choice("format", Format.TEXT);
    Catalog catalog = UserDefinitions.load(given, inheritance.environment());
    String word = given.text("list-events", "");
    if (given.has("cpu") && given.has("list-events")) {
      catalog.check(List.of(), List.of(), name -> true);
      list(
          EventInventory.forFamilies(
              Processors.named(given.text("cpu", "")), catalog, !word.isEmpty()),
          word,
          format);
      return;
    }
    refuseStray(given, "cpu", "a COMMAND, or -list-events");
    Machine machine = machine(catalog, given);
    if (given.has("prepare")) {
      ProbeOptions.prepare(given, console, inheritance.environment());
      SpeedTrials.build(inheritance.environment());
      Workshop.helpers(inheritance.environment());
      SimulatedProcessor own = SimulatedProcessor.own(machine, inheritance.environment());
      for (SimulatorBuild build : SimulatorBuild.all(inheritance.environment())) {
        console.tell("the simulator is ready in " + OsText.name(build.ensure(own)));
      }
    }
    if (given.has("measure-machine")) {
      KeptSpeeds kept = new KeptSpeeds(machine, inheritance.environment());
      MeasuredSpeeds measured = new SpeedTrials(machine, inheritance.environment()).run(kept);
      console.print(SpeedsReport.of(MachineState.hardware(machine), measured, kept.name()), format);
    }
    if (given.has("list-events")) {
      list(
          EventInventory.forMachine(
              kernel, machine, catalog, inheritance.environment(), !word.isEmpty()),
          word,
          format);
    }
    if (given.has("check-events")) {
      List<CountCheck> results = new EventCheck(kernel, machine).run(catalog, given.all("event"));
      Map<String, String> facts = new LinkedHashMap<>();
      facts.put("Version", "jcollect " + ThisProcess.version());
      facts.putAll(MachineState.describe(kernel, machine));
      console.print(
          CheckReport.of(facts, results, machine.isHybrid(), Refusal.DEAD.remedy()), format);
    }
  }

  private void list(EventInventory.Listed listed, String word, Format format) {
    console.print(EventListing.of(listed.facts(), listed.items(), word), format);
  }

  private Machine machine(Catalog catalog, Options.Given given) {
    Jna.load();
    Machine machine = new Machine(systemRoot, kernel.cpuset());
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
    if (given.words().isEmpty()
        && !given.has("pid")
        && !given.has("before")
        && !given.has("after")) {
      throw new UserError(
          "nothing to record",
          "no COMMAND follows the options",
          "write, say: jcollect -dcache ./program; or see jcollect -help");
    }
    if (!given.has("before") && !given.has("after") && !given.has("tune")) {
      refuseStray(given, "format", "-before, -tune, or an option that takes no COMMAND");
    }
    Catalog catalog = UserDefinitions.load(given, inheritance.environment());
    RecordCommand command =
        new RecordCommand(given, console, inheritance, kernel, machine(catalog, given), catalog);
    if (TuneCommand.isAsked(given)) {
      return TuneCommand.run(given, command, console, inheritance);
    }
    return RepeatCommand.isAsked(given)
        ? new RepeatCommand(given, command, console, inheritance).run()
        : command.once();
  }

  private static void refuseStray(Options.Given given, String option, String company) {
    if (given.has(option)) {
      throw new UserError(
          "cannot use -" + option + " here", "it belongs with " + company, "leave it out");
    }
  }
}
