package jcollect.collector.launch;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Pages;
import jcollect.collector.linux.Poll;
import jcollect.events.base.Threads;

/**
 * Keeps jcollect alive through the signals that users and schedulers send, and passes them on.
 *
 * <p>Java cannot run in a signal handler, and the JVM offers neither SIGQUIT nor the sender. So the
 * handler is five instructions that write the {@code siginfo_t} to a pipe, which a thread reads.
 */
final class SignalRelay {
  static final int SIGINFO_BYTES = 128;
  private static final int SI_KERNEL = 0x80;
  private static final int FIRST_REALTIME = 34;

  /** Long enough for a scheduler that signals a job's processes one by one to reach the witness. */
  private static final int SETTLE_MILLIS = 50;

  /** HUP INT QUIT ABRT USR1 USR2 ALRM TERM STKFLT CONT TSTP URG XCPU VTALRM PROF WINCH IO PWR. */
  private static final long RELAYED =
      (Signals.setOf(1, 2, 3, 6, 10, 12, 14, 15, 16, 18, 20, 23, 24, 26, 27, 28, 29, 30)
              | (-1L << (FIRST_REALTIME - 1)))
          & ~Signals.JVM_OWNED;

  private final int[] pipe = Libc.pipe(Libc.O_NONBLOCK);
  private final long handler = handlerWritingTo(pipe[1]);
  private final GroupWitness witness = new GroupWitness();
  private final boolean deafToStops;
  private final Optional<Relaunch> relaunch;
  private final Semaphore decided = new Semaphore(0);
  private final long stopping;
  private volatile int program;
  private volatile int stopSignal;

  /** From now on signals are held for the program, but for those that it must start by ignoring. */
  SignalRelay(Inheritance inheritance, boolean deafToStops) {
    long ignored = inheritance.ignoredSignals();
    relaunch = inheritance.relaunch();
    stopping = Relaunch.STOPPING & ~ignored;
    this.deafToStops = deafToStops;
    for (int signal = 1; signal <= Signals.LAST; signal++) {
      if (Signals.contains(ignored & ~Signals.JVM_OWNED, signal) && signal != Signals.CHLD) {
        Signals.setHandler(signal, Signals.SIG_IGN);
      }
    }
    catchAll(RELAYED & ~ignored);
  }

  /** Starts the thread, which waits for {@link #relayTo} or {@link #stop}. */
  void standBy() {
    Threads.start("signals", this::relay);
  }

  /** The program may install a handler for a signal that it began by ignoring, so all go to it. */
  synchronized void relayTo(int pid) {
    program = pid;
    catchAll(RELAYED);
    decided.release();
  }

  /** A shell starts a background job with SIGINT ignored, and yet it is the way to stop us. */
  void catchStops() {
    catchAll(Signals.setOf(2, 15));
    Signals.unblockHere(Signals.setOf(2, 15));
    Signals.setHandler(Signals.TSTP, Signals.SIG_DFL);
  }

  /** Whether HUP, INT, QUIT or TERM has come, where there is no program to pass it to. */
  boolean isAskedToStop() {
    long[] info = new long[SIGINFO_BYTES / 8];
    boolean asked = false;
    while (Libc.read(pipe[0], info, SIGINFO_BYTES) == SIGINFO_BYTES) {
      asked |= Signals.contains(Signals.setOf(1, 2, 3, 15), (int) info[0]);
    }
    return asked;
  }

  List<Integer> descriptors() {
    return List.of(pipe[0], pipe[1]);
  }

  /**
   * Signals are dropped from now on, or kept for a series, so they cannot cut the profile short.
   */
  synchronized void stop() {
    long[] info = new long[SIGINFO_BYTES / 8];
    while (program != 0
        && relaunch.isEmpty()
        && Libc.read(pipe[0], info, SIGINFO_BYTES) == SIGINFO_BYTES) {
      noteIfStopping(info);
    }
    program = 0;
    decided.release();
    witness.close();
    // This ends the relaying thread, for which the JVM would otherwise wait 300 ms as it exits.
    int nothing = Libc.open(Libc.string("/dev/null"), Libc.O_WRONLY | Libc.O_CLOEXEC);
    Libc.dup2(relaunch.isPresent() ? relaunch.get().signalSink() : nothing, pipe[1]);
    Libc.close(nothing);
    if (relaunch.isPresent()) {
      relaunch.get().takeSignalsFrom(pipe[0]);
    }
  }

  /** The signal that asked a single run to stop, whatever the program made of it; or 0. */
  int stopSignal() {
    return stopSignal;
  }

  private void noteIfStopping(long[] info) {
    if (Signals.contains(stopping, (int) info[0]) && !isFromProgram(info)) {
      stopSignal = (int) info[0];
    }
  }

  private boolean isFromProgram(long[] info) {
    return (int) info[1] <= 0 && (int) info[2] == program;
  }

  private void catchAll(long set) {
    for (int signal = 1; signal <= Signals.LAST; signal++) {
      if (Signals.contains(set, signal)) {
        Signals.setHandler(signal, handler);
      }
    }
  }

  private static long handlerWritingTo(int fd) {
    // write(fd, info, 128), where info is in the second argument's register already.
    // x86-64: endbr64; mov edi, fd; mov edx, 128; mov eax, SYS_write; syscall; ret
    // arm64:  mov x0, fd; mov x2, 128; mov x8, SYS_write; svc 0; ret
    HexFormat hex = HexFormat.of();
    return Pages.ofCode(
            "f30f1efa bf"
                + hex.toHexDigits(Integer.reverseBytes(fd))
                + " ba80000000 b801000000 0f05 c3",
            hex.toHexDigits(0xd2800000 | (fd << 5)) + " d2801002 d2800808 d4000001 d65f03c0")
        .address();
  }

  private void relay() {
    decided.acquireUninterruptibly();
    Signals.unblockHere(RELAYED); // We may have inherited a mask that the program goes on to lift.
    Poll poll = new Poll(pipe[0]);
    Poll pause = new Poll(-1);
    boolean running = program != 0;
    while (running) {
      try {
        poll.await(-1);
        pause.await(program == 0 ? 0 : SETTLE_MILLIS);
        running = passOnPending();
      } catch (OutOfMemoryError e) {
        Threads.awaitMemory();
      }
    }
  }

  private synchronized boolean passOnPending() {
    if (program == 0) {
      return false;
    }
    long toGroup = witness.takeSeen();
    long delivered = Libc.getpgid(program) == Libc.getpgid(0) ? toGroup : 0;
    boolean suspend = false;
    boolean fromTerminal = false;
    long[] info = new long[SIGINFO_BYTES / 8];
    while (Libc.read(pipe[0], info, SIGINFO_BYTES) == SIGINFO_BYTES) {
      int signal = (int) info[0];
      int code = (int) info[1];
      boolean fromProgram = isFromProgram(info);
      boolean ourOwnLimit = code == SI_KERNEL && signal == Signals.XCPU;
      if (!fromProgram && !ourOwnLimit && !Signals.contains(delivered, signal)) {
        Libc.kill(program, signal);
      }
      if (relaunch.isEmpty()) {
        noteIfStopping(info);
      } else if (!fromProgram) {
        relaunch.get().saw(signal);
      }
      fromTerminal |= signal == Signals.TSTP && code == SI_KERNEL;
      suspend = signal == Signals.TSTP || (suspend && signal != Signals.CONT);
    }
    if (suspend && fromTerminal && deafToStops) {
      Libc.kill(0, Signals.STOP);
    } else if (suspend) { // The shell is waiting to see us stop.
      Signals.setHandler(Signals.TSTP, Signals.SIG_DFL);
      Libc.raise(Signals.TSTP);
      Signals.setHandler(Signals.TSTP, handler);
    }
    return true;
  }
}
