package jcollect.collector.count;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.launch.RunningProcess;
import jcollect.collector.linux.Libc;
import jcollect.collector.record.Later;
import jcollect.collector.record.Pauses;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.ProcessImage;
import org.jspecify.annotations.Nullable;

/**
 * Counters that every thread and child inherits, and whose sum the kernel keeps. Nothing is put
 * into the program, and no memory is locked.
 */
final class WholeCommand implements Counted {
  private static final double CLOCKS_AGREE = 0.9;
  private static final long CLOCK_TICKS_NANOS = 20_000_000;

  private final CountSetup setup;
  private final Groups groups;
  private final int attachedPid;
  private final List<CounterSet> sets = new ArrayList<>();
  private String program = "";
  private boolean paused;
  private @Nullable Run run;

  private record Run(Child child, CountRows rows, int context, Scaler.Row row) {}

  /** Takes the running process to count, or 0. */
  WholeCommand(CountSetup setup, Groups groups, int attachedPid) {
    this.setup = setup;
    this.groups = groups;
    this.attachedPid = attachedPid;
  }

  @Override
  public Child start(Command command, Inheritance inheritance, boolean pause, Runnable last) {
    program = command.path();
    paused = pause;
    if (attachedPid == 0) {
      return Child.start(
          command,
          inheritance,
          () -> {
            sets.add(CounterSet.ofChild(setup, groups));
            last.run();
          });
    }
    RunningProcess process = new RunningProcess(attachedPid);
    return Child.attach(
        process,
        inheritance,
        () -> {
          process.openOnEveryThread(this::openOn, this::close);
          sets.forEach(set -> set.setEnabled(true));
          last.run();
        });
  }

  private boolean openOn(List<Integer> threads) {
    for (int tid : threads) {
      try {
        sets.add(CounterSet.ofThreadAndChildren(setup.kernel(), groups, tid));
      } catch (CounterSet.Refused e) {
        if (e.errno != Libc.ESRCH) {
          throw e.explained(setup);
        }
      }
    }
    return !sets.isEmpty();
  }

  @Override
  public void begin(Child child, CountRows rows, Later later, Pauses pauses) {
    // It stands for all the command's processes, whichever of them -exe means.
    int process = rows.recording.writer().add(new ProcessImage(child.pid(), program, true));
    int context = rows.recording.writer().add(new Context(process, 0, Context.UNKNOWN_ID));
    run = new Run(child, rows, context, rows.row(context));
  }

  @Override
  public int of(int pid, int tid) {
    return requireNonNull(run).context();
  }

  @Override
  public int follow(long timeNanos) {
    return Integer.MAX_VALUE;
  }

  @Override
  public void write(long timeNanos) {
    requireNonNull(run).row().advance(read(), !paused);
  }

  private long[] read() {
    long[] sum = new long[groups.words()];
    for (CounterSet set : sets) {
      long[] reading = set.read();
      for (int i = 0; i < sum.length; i++) {
        sum[i] += reading[i];
      }
    }
    return sum;
  }

  @Override
  public void setPaused(boolean pause, long timeNanos) {
    paused = pause;
  }

  @Override
  public boolean hasCountedAnyThread() {
    return true;
  }

  @Override
  public void finish(long timeNanos, boolean commandEnded) {
    Run ended = requireNonNull(run);
    long[] reading = read();
    close();
    ended.row().advance(reading, !paused);
    ended.row().finish();
    // The kernel takes its counters from a program that it hides, but still charges its time.
    long userNanos = commandEnded && attachedPid == 0 ? ended.child().await().userNanos() : 0;
    if (reading[groups.enabledAt(0)] < CLOCKS_AGREE * userNanos - CLOCK_TICKS_NANOS) {
      ended
          .rows()
          .recording
          .writer()
          .add(
              Diagnostic.partial(
                  "The counts are too low: the kernel does not let you measure some of the"
                      + " command. A program in it is setuid, or you may run it but not read it."));
    }
  }

  @Override
  public void close() {
    sets.forEach(CounterSet::close);
    sets.clear();
  }
}
