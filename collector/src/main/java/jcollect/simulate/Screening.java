package jcollect.simulate;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.launch.Command;
import jcollect.profile.Diagnostic;
import jcollect.record.Plan;
import jcollect.record.ProgramFilter;

/** Decides, before a command starts, whether Valgrind may run it. */
public final class Screening {
  private final List<Diagnostic> warnings = new ArrayList<>();
  private String objection = "";

  /** Takes whether the user asked for Valgrind by name. */
  public Screening(Command command, ProgramFilter filter, boolean forced) {
    long toolAddress = Long.decode(Valgrind.find(command.environment()).loadAddress());
    for (String program : filter.takesAll() ? List.of(command.path()) : filter.files()) {
      try {
        if (Files.isRegularFile(OsText.path(program))) {
          SimulatorFaults.checkProgram(program, toolAddress).ifPresent(warnings::add);
        }
      } catch (UserError e) {
        if (forced) {
          throw e;
        }
        objection = e.problem() + ": " + e.observed() + "; " + e.remedy();
      }
    }
  }

  public boolean forbids() {
    return !objection.isEmpty();
  }

  /** The native plan, with the reason for it. Takes why counters are not used, or empty text. */
  public Plan instead(Supplier<Plan> timing, String whyNoCounters) {
    Plan plan = timing.get();
    List<Diagnostic> notes = new ArrayList<>(plan.notes());
    notes.add(Diagnostic.warning("Only CPU time is measured, natively: " + objection + "."));
    if (!whyNoCounters.isEmpty()) {
      notes.add(Diagnostic.note(whyNoCounters));
    }
    return new Plan(plan.engine(), plan.sets(), plan.lead(), plan.metrics(), notes);
  }

  List<Diagnostic> warnings() {
    return warnings;
  }
}
