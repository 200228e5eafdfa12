package jcollect.collector.count;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.agent.Agent;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Poll;
import jcollect.collector.machine.CoreKind;
import jcollect.collector.perf.Schedule;
import jcollect.collector.record.Detail;
import jcollect.collector.record.Engine;
import jcollect.collector.record.Later;
import jcollect.collector.record.Listener;
import jcollect.collector.record.Pauses;
import jcollect.events.profile.Measure;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/** The engine that counts events, and takes no samples. It needs no ring, so no locked memory. */
public final class Counting implements Engine {
  private static final long WRITE_NANOS = 1_000_000_000;

  private final List<Measure> measures;
  private final Scaler scaler;
  private final Counted counted;
  private final MemoryTraffic memory;
  private final Detail detail;
  private final Listener listener;
  private @Nullable Schedule schedule;

  private Counting(
      CountSetup setup,
      Groups groups,
      Counted counted,
      MemoryTraffic memory,
      Detail detail,
      Listener listener) {
    this.counted = counted;
    this.memory = memory;
    this.detail = detail;
    this.listener = listener;
    measures = new ArrayList<>(setup.measures());
    measures.addAll(memory.measures());
    List<String> kinds = new ArrayList<>();
    for (CoreKind kind : setup.machine().kinds()) {
      kinds.add(kind.name());
    }
    scaler = new Scaler(groups, kinds);
  }

  /** Counts the command as a whole. That needs neither the agent nor a compiler. */
  public static Counting ofCommand(
      CountSetup setup, MemoryTraffic memory, Detail detail, Listener listener) {
    Groups groups = new Groups(setup.groups());
    Counted counted = new WholeCommand(setup, groups, detail.pid());
    return new Counting(setup, groups, counted, memory, detail, listener);
  }

  /** Counts each thread and span. The server must be among the agent's probes. */
  public static Counting ofThreads(
      CounterServer server, Agent agent, MemoryTraffic memory, Detail detail, Listener listener) {
    Counted counted = new EachThread(server, agent);
    return new Counting(server.setup, server.groups, counted, memory, detail, listener);
  }

  @Override
  public List<Measure> measures() {
    return measures;
  }

  @Override
  public Child start(Command command, Inheritance inheritance) {
    schedule = new Schedule(detail, listener);
    boolean paused = schedule.startsPaused();
    return counted.start(command, inheritance, paused, () -> memory.start(paused));
  }

  @Override
  public void collect(Child child, Recording recording) {
    try {
      follow(requireNonNull(schedule), child, recording);
    } finally {
      child.letGo();
      counted.close();
      memory.close();
    }
  }

  private void follow(Schedule when, Child child, Recording recording) {
    long startNanos = child.startNanos();
    Later later = entry -> entry.writeTo(recording, counted);
    Pauses pauses = new Pauses(later, child.pid(), startNanos, time -> {});
    counted.begin(child, new CountRows(recording, scaler, startNanos), later, pauses);
    when.begin(startNanos);
    if (when.startsPaused()) {
      pauses.setAll(true, startNanos);
    }
    Poll poll = new Poll(child.endDescriptor(), when.descriptor(), counted.descriptor());
    long nextWrite = startNanos;
    while (true) {
      boolean ended = child.hasEnded();
      long now = when.nextMoment();
      int patienceMillis = counted.follow(now);
      boolean caughtUp =
          when.obey(
              now,
              paused -> {
                counted.write(now);
                counted.setPaused(paused, now);
                memory.setPaused(paused);
                pauses.setAll(paused, now);
              });
      if ((ended && caughtUp) || when.hasStopped(now)) {
        boolean commandEnded = ended && !when.hasStopped(now);
        counted.finish(now, commandEnded);
        writeTotals(recording, pauses);
        memory.explain().ifPresent(recording.writer()::add);
        pauses.finish(now);
        when.explain(later, pauses.everMeasured(), commandEnded);
        return;
      }
      if (now >= nextWrite) {
        counted.write(now);
        writeTotals(recording, pauses);
        if (!recording.flush()) {
          return;
        }
        nextWrite = now + WRITE_NANOS;
      }
      int untilWrite = (int) ((nextWrite - now) / 1_000_000) + 1;
      poll.await(ended ? 0 : when.waitMillis(Math.min(patienceMillis, untilWrite)));
    }
  }

  private void writeTotals(Recording recording, Pauses pauses) {
    boolean anyCounted = counted.hasCountedAnyThread() && pauses.everMeasured();
    scaler.totals(anyCounted).forEach(recording.writer()::add);
    memory.totals(measures.size() - memory.measures().size()).forEach(recording.writer()::add);
  }

  @Override
  public void close() {
    counted.close();
    memory.close();
    if (schedule != null) {
      schedule.close();
    }
  }
}
