package jcollect.collector.record;

import java.util.function.IntSupplier;
import jcollect.readers.recording.Recording;

/** How the thread that follows a run has things written, in order, by the thread that writes. */
public interface Later {
  void write(Entry entry);

  /** Something to write. */
  interface Entry {
    void writeTo(Recording recording, Contexts contexts);
  }

  /** The profile's threads, as they stand at that point of the run. */
  interface Contexts {
    int of(int pid, int tid);
  }

  /** A thread's context, found now, for entries that may come after it has gone. */
  default IntSupplier context(int pid, int tid) {
    int[] found = new int[1];
    write((recording, contexts) -> found[0] = contexts.of(pid, tid));
    return () -> found[0];
  }
}
