package jcollect.collector.accelerator;

import java.util.Optional;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;

/**
 * What the OpenACC and CUDA probes have in common. The program's runtime loads each, and one that
 * cannot be had is only a warning. Their tables are read together, since a launch is in both.
 */
abstract class AcceleratorProbe implements Probe {
  private final String name;

  AcceleratorProbe(String name) {
    this.name = name;
  }

  /** The warning for a run in which no process made a table. */
  abstract String sawNothing();

  @Override
  public String option() {
    return "-" + name;
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return ProbeLibrary.of(name, name + "-helper", "accelerator", "table.h table.c " + name + ".c");
  }

  @Override
  public Loading loading() {
    return Loading.BY_A_RUNTIME;
  }

  @Override
  public boolean isListedAsSet() {
    return true;
  }

  @Override
  public Diagnostic unavailable(UserError why) {
    return Diagnostic.warning(
        option()
            + " records nothing: "
            + why.problem()
            + ", since "
            + why.observed()
            + ". To mend that, "
            + why.remedy()
            + ".");
  }

  @Override
  public Optional<Drain> drain(ProbeRun run) {
    return Optional.of(reader(run));
  }

  @Override
  public void warn(ProbeRun run) {
    if (run.hadNoRoom(name)) {
      run.say(TableReader.noRoom(run.folder()));
    } else if (!reader(run).hasSeen(name)) {
      run.say(Diagnostic.warning(sawNothing()));
    }
  }

  private static TableReader reader(ProbeRun run) {
    return run.shared(TableReader.class, TableReader::new);
  }
}
