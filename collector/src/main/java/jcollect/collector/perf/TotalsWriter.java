package jcollect.collector.perf;

import java.util.List;
import java.util.Optional;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.machine.Machine;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Total;
import jcollect.events.store.ProfileWriter;

/** Writes what a sampler knows beside its samples: the counters' totals, and what was missed. */
final class TotalsWriter {
  /** Reading the totals interrupts every running thread. It waits this many times what it took. */
  private static final int THRIFT = 100;

  private final Machine machine;
  private final OpenEvents events;
  private final List<List<Counter>> groups;
  private final List<Measure> measures;
  private final ProcessTracker tracker;
  private final ProfileWriter writer;
  private long nextNanos = System.nanoTime();

  TotalsWriter(
      Machine machine,
      OpenEvents events,
      List<List<Counter>> groups,
      List<Measure> measures,
      ProcessTracker tracker,
      ProfileWriter writer) {
    this.machine = machine;
    this.events = events;
    this.groups = groups;
    this.measures = measures;
    this.tracker = tracker;
    this.writer = writer;
  }

  /** A partial profile needs the totals so far, to scale multiplexed events. */
  void writeIfDue(long nowNanos) {
    if (nowNanos >= nextNanos) {
      long before = Scheduler.cpuNanos();
      Totals totals = new Totals(machine, events, groups);
      for (int measure = 0; measure < measures.size(); measure++) {
        write(totals, measure);
      }
      nextNanos = nowNanos + THRIFT * (Scheduler.cpuNanos() - before);
    }
  }

  private List<Total> write(Totals totals, int measure) {
    List<Total> own =
        totals.of(measure, tracker.throttles(measure), tracker.droppedSamples(measure));
    own.forEach(writer::add);
    return own;
  }

  /**
   * Writes the last totals, what they have beyond the samples, and what went wrong.
   *
   * @param ending the command's, if every sample of all its run was kept
   * @param wallClockTimer the measure whose missing samples {@code -elapsed} makes up for, or -1
   */
  void finish(boolean commandEnded, Optional<Ending> ending, int wallClockTimer) {
    Totals totals = new Totals(machine, events, groups);
    for (int measure = 0; measure < measures.size(); measure++) {
      List<Total> own = write(totals, measure);
      if (ending.isPresent() && measure != wallClockTimer) {
        tracker.unsampled.write(measure, measures.get(measure), own, ending.get());
      }
    }
    writeWarnings(totals.lostRecords(), commandEnded);
  }

  private void writeWarnings(long lostMaps, boolean commandEnded) {
    String remedy = " Raise -interval or the events' periods.";
    if (lostMaps > 0) {
      writer.add(
          Diagnostic.warning(
              lostMaps
                  + " records of processes and libraries were lost to full buffers, so some"
                  + " samples may lack their routine or program."
                  + remedy));
    } else if (!events.countsLostSamples() && tracker.lostRecords() > 0) {
      writer.add(
          Diagnostic.warning(
              "At least "
                  + tracker.lostRecords()
                  + " samples or other records were lost to full"
                  + " buffers, so the rows are too low."
                  + remedy));
    }
    if (!tracker.hiddenPrograms().isEmpty()) {
      writer.add(
          Diagnostic.warning(
              "The kernel does not let you measure "
                  + Names.some(tracker.hiddenPrograms(), 5)
                  + ", or what it starts: it is setuid, or you may run it but not read it."));
    }
    if (commandEnded && !tracker.survivors().isEmpty()) {
      writer.add(
          Diagnostic.warning(
              "Still running when the command ended, and measured only until then: "
                  + Names.some(tracker.survivors(), 5)
                  + ". Let the script wait for them."));
    }
  }
}
