package jcollect.profile;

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

  public String describe() {
    if (signal == 0) {
      return "exit status " + exitStatus;
    }
    boolean named = signal > 0 && signal <= SIGNALS.size();
    return "ended by " + (named ? "SIG" + SIGNALS.get(signal - 1) : "signal " + signal);
  }
}
