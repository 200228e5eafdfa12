package jcollect.readers.perf;

import jcollect.readers.recording.FileIdentity;

/** Takes decoded records, in order of time. */
public interface RecordSink {
  void sample(Sample sample);

  /** A sample of a counter that was never described. */
  default void unknownSample() {
    lost(1);
  }

  /** The user frames of the samples whose call chains end in this cookie, innermost first. */
  default void deferredChain(long cookie, long[] chain) {}

  void mapped(int pid, long start, long length, long fileOffset, FileIdentity file);

  /** A mapping that is not executable, where the recording asked for those. */
  default void dataMapped(int pid, long start, long length, long fileOffset, String name) {}

  /**
   * The kernel or one of its modules, as perf describes it. The reference is a symbol's address.
   */
  default void kernelMapped(long start, long length, long reference, String name, String buildId) {}

  void execed(int pid, String shortName);

  /** A thread's name, without an exec as far as the kernel tells. */
  default void named(int pid, int tid, String shortName) {}

  void forked(int pid, int tid, int parentPid);

  void exited(int pid, int tid);

  /** Records of any kind that found their ring full. */
  void lost(long records);

  /** Samples that were dropped before they reached a ring. */
  default void lostSamples(int measure, long count) {}

  void throttled(int measure);
}
