package jcollect.collector.count;

import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.record.Later;
import jcollect.collector.record.Pauses;

/** What has the counters in one run: the command as a whole, or each of its threads. */
interface Counted extends Later.Contexts, AutoCloseable {
  /** Takes what to do last before the command runs. */
  Child start(Command command, Inheritance inheritance, boolean paused, Runnable last);

  /** Comes before the calls below. */
  void begin(Child child, CountRows rows, Later later, Pauses pauses);

  /** Takes in what the program has done until then. Returns how many ms that can next wait. */
  int follow(long timeNanos);

  /** What becomes readable if it cannot wait so long after all; negative if nothing does. */
  default int descriptor() {
    return -1;
  }

  /** Reads the counters, and writes what they have gained. */
  void write(long timeNanos);

  /** jcollect's own pause, for what is counted after the last {@link #write}. */
  void setPaused(boolean paused, long timeNanos);

  boolean hasCountedAnyThread();

  /** Stops counting, and writes the rest. */
  void finish(long timeNanos, boolean commandEnded);

  /** Gives up the counters. It may be called again. */
  @Override
  void close();
}
