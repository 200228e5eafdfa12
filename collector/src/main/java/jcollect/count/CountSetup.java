package jcollect.count;

import java.util.List;
import jcollect.machine.Machine;
import jcollect.perf.Counter;
import jcollect.perf.Kernel;
import jcollect.profile.Measure;

/** The events that work, in the groups in which they are scheduled, and where to open them. */
public record CountSetup(
    Kernel kernel, Machine machine, List<Measure> measures, List<List<Counter>> groups) {}
