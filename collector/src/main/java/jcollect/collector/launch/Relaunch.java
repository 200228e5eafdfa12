package jcollect.collector.launch;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.linux.Libc;

/**
 * What outlasts each run when commands run many times. It keeps the signals that would be dropped
 * between two runs, since Ctrl-C must end the series whenever it comes.
 */
public final class Relaunch {
  /** HUP, INT, QUIT and TERM. */
  static final long STOPPING = Signals.setOf(1, 2, 3, 15);

  private final int[] pipe = Libc.pipe(Libc.O_NONBLOCK);
  private final long ignored;
  private final List<Integer> spent = new ArrayList<>();
  private volatile int stopSignal;

  public Relaunch(Inheritance inheritance) {
    ignored = inheritance.ignoredSignals();
  }

  /** A signal that has asked jcollect to stop, during a run or after it; or 0. */
  public int stopSignal() {
    takeSignalsFrom(pipe[0]);
    return stopSignal;
  }

  /** Where a run's signal handler writes once that run is over. */
  int signalSink() {
    return pipe[1];
  }

  void takeSignalsFrom(int fd) {
    long[] info = new long[SignalRelay.SIGINFO_BYTES / 8];
    while (Libc.read(fd, info, SignalRelay.SIGINFO_BYTES) == SignalRelay.SIGINFO_BYTES) {
      saw((int) info[0]);
    }
  }

  void saw(int signal) {
    if (Signals.contains(STOPPING & ~ignored, signal)) {
      stopSignal = signal;
    }
  }

  /** Takes a new run's descriptors, once its handlers stand, and closes those of the run before. */
  void replaceDescriptors(List<Integer> current) {
    spent.forEach(Libc::close);
    spent.clear();
    spent.addAll(current);
  }
}
