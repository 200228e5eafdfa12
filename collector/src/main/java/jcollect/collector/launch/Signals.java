package jcollect.collector.launch;

import jcollect.collector.linux.Libc;

/** Signal numbers, sets and dispositions. In a set, bit n - 1 stands for signal n. */
public final class Signals {

  static final int CHLD = 17;
  static final int CONT = 18;
  static final int STOP = 19;
  static final int TSTP = 20;
  static final int XCPU = 24;
  static final int LAST = 64;

  static final long SIG_DFL = 0;
  static final long SIG_IGN = 1;

  /** ILL, BUS, FPE and SEGV, without which the JVM cannot run, and its thread-suspending signal. */
  static final long JVM_OWNED = setOf(4, 7, 8, 11, suspendSignal());

  private static final int SA_SIGINFO_RESTART = 0x1000_0004;
  private static final int SIGSET_WORDS = Libc.SIGSET_WORDS;
  private static final int SIG_UNBLOCK = 1;
  private static final int PR_SET_DUMPABLE = 4;

  private Signals() {}

  /** Dies of a signal as the program did, but leaves no core to overwrite the program's. */
  public static void dieOf(int signal) {
    Libc.setrlimit(Libc.RLIMIT_CORE, new long[2]);
    Libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
    setHandler(signal, SIG_DFL);
    Libc.pthread_sigmask(SIG_UNBLOCK, Libc.sigset(setOf(signal)), null);
    Libc.raise(signal);
  }

  static long setOf(int... signals) {
    long set = 0;
    for (int signal : signals) {
      set |= 1L << (signal - 1);
    }
    return set;
  }

  static boolean contains(long set, int signal) {
    return (set & setOf(signal)) != 0;
  }

  static void unblockHere(long set) {
    Libc.pthread_sigmask(SIG_UNBLOCK, Libc.sigset(set), null);
  }

  /** The C library's {@code struct sigaction} is a handler, a set, flags and a restorer. */
  static void setHandler(int signal, long handler) {
    long[] action = new long[SIGSET_WORDS + 3];
    action[0] = handler;
    action[SIGSET_WORDS + 1] = handler > SIG_IGN ? SA_SIGINFO_RESTART : 0;
    Libc.sigaction(signal, action, null);
  }

  /** A set from the text of {@code /proc/PID/status}; empty if the field is missing. */
  static long maskIn(String status, String field) {
    for (String line : status.split("\n")) {
      if (line.startsWith(field)) {
        return Long.parseUnsignedLong(line.substring(field.length()).strip(), 16);
      }
    }
    return 0;
  }

  private static int suspendSignal() {
    String moved = System.getenv("_JAVA_SR_SIGNUM");
    return moved != null && moved.matches("[1-6][0-9]") ? Integer.parseInt(moved) : 12;
  }
}
