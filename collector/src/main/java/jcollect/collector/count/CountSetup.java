package jcollect.collector.count;

import java.util.List;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Kernel;
import jcollect.events.profile.Measure;

/** The events that work, in the groups in which they are scheduled, and where to open them. */
public record CountSetup(
    Kernel kernel, Machine machine, List<Measure> measures, List<List<Counter>> groups) {}
