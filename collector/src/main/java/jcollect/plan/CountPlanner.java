package jcollect.plan;

import java.util.List;
import jcollect.base.UserError;
import jcollect.count.Counting;
import jcollect.machine.Machine;
import jcollect.perf.Counter;
import jcollect.perf.Kernel;
import jcollect.profile.Measure;
import jcollect.record.Engine;
import jcollect.record.ProgramFilter;

/** Turns a request to count into an engine, or refuses it. */
final class CountPlanner {
  private final Kernel kernel;
  private final Machine machine;
  private final Request request;
  private final ProgramFilter filter;

  CountPlanner(Kernel kernel, Machine machine, Request request, ProgramFilter filter) {
    this.kernel = kernel;
    this.machine = machine;
    this.request = request;
    this.filter = filter;
  }

  /** The engine for {@code -count}. */
  Engine engine(List<Measure> measures, List<List<Counter>> groups) {
    if (!request.detail().isPlain() || request.arrays() || !filter.takesAll()) {
      throw new UserError(
          "cannot use -count",
          "it gives the whole command's totals",
          "leave out the options that ask for more");
    }
    return totals(measures, groups);
  }

  /**
   * The engine that stands in where samples cannot be had. It needs nothing more of the machine.
   */
  Engine totals(List<Measure> measures, List<List<Counter>> groups) {
    return new Counting(kernel, machine, measures, groups);
  }
}
