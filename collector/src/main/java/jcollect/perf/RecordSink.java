package jcollect.perf;

import jcollect.record.FileIdentity;

/** Takes decoded records, in order of time. */
interface RecordSink {
  void sample(
      int measure, int pid, int tid, long timeNanos, long address, boolean inKernel, long period);

  void mapped(int pid, long start, long length, long fileOffset, FileIdentity file);

  void execed(int pid, String shortName);

  void forked(int pid, int tid, int parentPid);

  void exited(int pid, int tid);

  /** Records of any kind that found their ring full. */
  void lost(long records);

  void throttled(int measure);
}
