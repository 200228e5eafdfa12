package jcollect.events.profile;

import java.util.List;

/**
 * How the command ended. CPU times are the kernel's, with those of the children that it waited for.
 *
 * @param signal the signal that ended it, or 0 if it exited with {@code exitStatus}
 */
public record Ending(int exitStatus, int signal, long wallNanos, long userNanos, long systemNanos) {
  private static final List<String> SIGNALS =
      List.of(
          ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT"
                  + " STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
              .split(" "));

  /** In place of the exit status of a process that was attached to: it went on, or it ended. */
  public static final int LEFT_RUNNING = 256;

  public static final int STATUS_UNKNOWN = 257;

  /** In place of the status, or a time, that a foreign file does not give. */
  public static final int STATUS_NOT_GIVEN = 258;

  /** Of a kernel whose clock ticks 100 times a second. */
  public static final double LONGEST_TICK_NANOS = 1e7;

  public static final long UNKNOWN_TIME = -1;
  public static final Ending UNKNOWN =
      new Ending(STATUS_NOT_GIVEN, 0, UNKNOWN_TIME, UNKNOWN_TIME, UNKNOWN_TIME);

  public boolean hasCpuTimes() {
    return userNanos != UNKNOWN_TIME && systemNanos != UNKNOWN_TIME && userNanos + systemNanos > 0;
  }

  /** Whether it is known to have ended by a signal, or with a status other than 0. */
  public boolean isFailure() {
    return signal != 0 || (exitStatus != 0 && exitStatus < LEFT_RUNNING);
  }

  public String describe() {
    return describe("exit status ");
  }

  /** Takes the words that stand before a status, which a heading may make needless. */
  public String describe(String label) {
    if (exitStatus == STATUS_NOT_GIVEN) {
      return label + "unknown";
    }
    if (exitStatus >= LEFT_RUNNING) {
      return exitStatus == LEFT_RUNNING ? "attached, and left running" : "attached, until it ended";
    }
    if (signal == 0) {
      return label + exitStatus;
    }
    return "ended by " + signalName(signal);
  }

  public static String signalName(int signal) {
    boolean named = signal > 0 && signal <= SIGNALS.size();
    return named ? "SIG" + SIGNALS.get(signal - 1) : "signal " + signal;
  }

  /**
   * The standard error of the user time, and of the system time. The kernel knows their sum, but
   * splits it by where its clock's ticks fell.
   */
  public double tickErrorNanos() {
    return hasCpuTimes()
        ? Math.sqrt(LONGEST_TICK_NANOS * userNanos * systemNanos / (userNanos + systemNanos))
        : 0;
  }

  /** The user time that the command all but surely had. */
  public double leastUserNanos() {
    return Math.max(0, userNanos - 3 * tickErrorNanos());
  }
}
