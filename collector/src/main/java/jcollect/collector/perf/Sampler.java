package jcollect.collector.perf;

import java.util.List;
import java.util.Optional;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.machine.Machine;
import jcollect.collector.record.Engine;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.perf.RecordDecoder;
import jcollect.readers.perf.RecordSorter;
import jcollect.readers.recording.Recording;

/** The engine that samples counters, in every thread and child of the command. */
public final class Sampler implements Engine {
  public static final String SOFTWARE_PMU = "software";

  private static final long FLUSH_NANOS = 1_000_000_000L;

  /** Reading the totals interrupts every running thread. It waits this many times what it took. */
  private static final int TOTALS_THRIFT = 100;

  private static final int SAMPLE_BYTES = 48;
  private static final int SMALLEST_RING_BYTES = 128 << 10;
  private static final int LARGEST_RING_BYTES = 2 << 20;
  private static final long RATE_OF_A_FIXED_PERIOD_HZ = 100_000;

  private final Machine machine;
  private final List<Measure> measures;
  private final List<List<Counter>> groups;
  final OpenEvents events;

  private long nextFlushNanos = FLUSH_NANOS;
  private long nextTotalsNanos = FLUSH_NANOS;

  /**
   * The counters of a group share their processors, and are scheduled together. Takes the rings
   * over.
   */
  public Sampler(
      Kernel kernel,
      Machine machine,
      List<Measure> measures,
      List<List<Counter>> groups,
      Rings rings) {
    this.machine = machine;
    this.measures = measures;
    this.groups = groups;
    this.events = new OpenEvents(kernel, machine, measures, rings);
  }

  @Override
  public List<Measure> measures() {
    return measures;
  }

  @Override
  public Child start(Command command, Inheritance inheritance) {
    Child child = Child.start(command, inheritance, () -> events.open(groups));
    events.started(child.pid());
    return child;
  }

  /** Room for about a second of samples. */
  public static Rings.Size ringSize(List<Measure> measures) {
    long samplesPerSecond = 0;
    for (Measure measure : measures) {
      samplesPerSecond +=
          measure.unit() == Unit.NANOSECONDS
              ? FLUSH_NANOS / measure.period()
              : measure.period() == 0 ? measure.frequencyHz() : RATE_OF_A_FIXED_PERIOD_HZ;
    }
    long bytes = Long.highestOneBit(2 * samplesPerSecond * SAMPLE_BYTES);
    return new Rings.Size(
        (int) Math.max(SMALLEST_RING_BYTES, Math.min(LARGEST_RING_BYTES, bytes)),
        Integer.MAX_VALUE);
  }

  @Override
  public void collect(Child child, Recording recording) {
    Drain drain = new Drain(events, child);
    ProcessTracker tracker;
    try {
      tracker = new ProcessTracker(recording, measures.size(), child.startNanos());
      if (!follow(drain, tracker, child, recording)) {
        return;
      }
    } finally {
      drain.stop();
      events.disable();
    }
    finish(tracker, recording.writer(), true, child.ending(), -1);
  }

  /** Returns false if the recording could not be written to the end. */
  private boolean follow(Drain drain, ProcessTracker tracker, Child child, Recording recording) {
    RecordSorter sorter = new RecordSorter(new RecordDecoder(events.layoutById(), tracker));
    while (true) {
      Drain.Round round = drain.next();
      sorter.accept(round.records, round.last);
      if (round.last) {
        return true;
      }
      if (!flushIfDue(tracker, recording, child.startNanos())) {
        return false;
      }
    }
  }

  /** Returns false if the recording can no longer be written. */
  boolean flushIfDue(ProcessTracker tracker, Recording recording, long startNanos) {
    long elapsed = System.nanoTime() - startNanos;
    if (elapsed < nextFlushNanos) {
      return true;
    }
    if (elapsed >= nextTotalsNanos) { // A partial profile needs these to scale multiplexed events.
      long before = Scheduler.cpuNanos();
      Totals totals = new Totals(machine, events, groups);
      for (int measure = 0; measure < measures.size(); measure++) {
        write(totals, measure, tracker, recording.writer());
      }
      nextTotalsNanos = elapsed + TOTALS_THRIFT * (Scheduler.cpuNanos() - before);
    }
    tracker.tidy();
    nextFlushNanos = elapsed + FLUSH_NANOS;
    return recording.flush();
  }

  private static List<Total> write(
      Totals totals, int measure, ProcessTracker tracker, ProfileWriter writer) {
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
  void finish(
      ProcessTracker tracker,
      ProfileWriter writer,
      boolean commandEnded,
      Optional<Ending> ending,
      int wallClockTimer) {
    Totals totals = new Totals(machine, events, groups);
    for (int measure = 0; measure < measures.size(); measure++) {
      List<Total> own = write(totals, measure, tracker, writer);
      if (ending.isPresent() && measure != wallClockTimer) {
        tracker.unsampled.write(measure, measures.get(measure), own, ending.get());
      }
    }
    writeWarnings(tracker, writer, totals.lostRecords(), commandEnded);
  }

  private void writeWarnings(
      ProcessTracker tracker, ProfileWriter writer, long lostMaps, boolean commandEnded) {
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

  @Override
  public void close() {
    events.close();
  }
}
