package jcollect.cli.record;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.collector.accelerator.CudaProbe;
import jcollect.collector.accelerator.OpenAccProbe;
import jcollect.collector.agent.Agent;
import jcollect.collector.arrays.HeapProbe;
import jcollect.collector.parallel.MpiProbe;
import jcollect.collector.parallel.OpenMpProbe;
import jcollect.collector.probe.Probe;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;

/**
 * The options that each name one probe. A new probe has its flag here, and its line in {@link
 * #probes}.
 */
final class ProbeOptions {
  private ProbeOptions() {}

  static void declareParallel(Options options) {
    options.heading("Parallel programs");
    options.flag("openmp", "Work and waits of each region and thread; for jprof openmp");
    options.flag("mpi", "Calls, bytes and waits of each rank; for jprof mpi");
  }

  static void declareAccelerators(Options options) {
    options.heading("Accelerators, for jprof gpu");
    options.flag("openacc", "OpenACC's constructs, launches and transfers, with their lines");
    options.flag("cuda", "Kernels, copies and CUDA calls, timed through CUPTI");
  }

  /** New probes for one run. */
  static List<Probe> asked(Options.Given given) {
    return probes(given, false);
  }

  private static List<Probe> probes(Options.Given given, boolean all) {
    List<Probe> probes = new ArrayList<>();
    if (all || given.has("openmp")) {
      probes.add(new OpenMpProbe());
    }
    if (all || given.has("mpi")) {
      probes.add(new MpiProbe());
    }
    if (all || given.has("openacc")) {
      probes.add(new OpenAccProbe());
    }
    if (given.has("cuda")) { // Most machines have no toolkit to build it with.
      probes.add(new CudaProbe());
    }
    return probes;
  }

  /** The options of those that are preloaded, and so have the agent beside them. */
  static List<String> preloaded(Options.Given given) {
    List<String> names = new ArrayList<>();
    for (Probe probe : asked(given)) {
      if (probe.loading() != Probe.Loading.BY_A_RUNTIME) {
        names.add(probe.option().substring(1));
      }
    }
    return names;
  }

  /** Builds every probe, for nodes that have no compiler. */
  static void prepare(Options.Given given, Console console, Environment environment) {
    Map<String, String> announced = Map.of("-openacc", "OpenACC helper", "-cuda", "CUDA helper");
    for (Probe probe : probes(given, true)) {
      Path library = probe.library(environment).ensure(environment);
      String title = announced.get(probe.option());
      if (title != null) {
        tellReady(console, title, library);
      }
    }
    HeapProbe.LIBRARY.ensure(environment);
    tellReady(console, "agent", Agent.LIBRARY.ensure(environment));
  }

  private static void tellReady(Console console, String what, Path library) {
    console.tell("the " + what + " is ready in " + OsText.name(library.resolveSibling("")));
  }
}
