package jcollect.cli.record;

import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.collector.accelerator.GpuEngine;
import jcollect.collector.accelerator.GpuHelpers;
import jcollect.collector.record.Plan;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** {@code -openacc} and {@code -cuda}. */
final class GpuOptions {
  private GpuOptions() {}

  static void declare(Options options) {
    options.heading("Accelerators, for jprof gpu");
    options.flag("openacc", "OpenACC's constructs, launches and transfers, with their lines");
    options.flag("cuda", "Kernels, copies and CUDA calls, timed through CUPTI");
  }

  /** The CUDA helper is built only when it is asked for, since most machines have no toolkit. */
  static void prepare(Options.Given given, Console console, Environment environment) {
    console.tell(
        "the OpenACC helper is ready in "
            + OsText.name(GpuHelpers.openAcc(environment).resolveSibling("")));
    if (given.has("cuda")) {
      console.tell(
          "the CUDA helper is ready in "
              + OsText.name(GpuHelpers.cuda(environment).resolveSibling("")));
    }
  }

  /** The plan, with the accelerator's helpers around its engine. */
  static Plan applied(Options.Given given, Plan plan, Environment environment) {
    String option = given.has("openacc") ? "-openacc" : "-cuda";
    if (given.has("pid")) {
      plan.engine().close();
      throw new UserError(
          "cannot use " + option + " with -pid",
          "it needs jcollect to start the program",
          "give the command in place of -pid");
    }
    if (!plan.engine().simulatedCaches().isEmpty()) {
      plan.engine().close();
      throw new UserError(
          "cannot use " + option + " under the simulator",
          "the simulator's clock says nothing of the program",
          "record the accelerator in a run of its own, without the cache events");
    }
    return GpuEngine.around(plan, given.has("openacc"), given.has("cuda"), environment);
  }
}
