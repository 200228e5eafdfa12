package jcollect.collector.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Poll;
import jcollect.collector.linux.Spawn;
import jcollect.events.base.Threads;
import jcollect.events.profile.Ending;

/**
 * The running command.
 *
 * <p>One thread prepares, spawns and waits. Counters that it opens on itself pass to the command
 * and to nothing else, because that thread starts nothing else.
 */
public final class Child {

  private static final int WATCH_MILLIS = 20;

  /** Taken once, since our own stays raised after the first run. */
  private static final long[] DESCRIPTOR_LIMIT = descriptorLimit();

  private final CompletableFuture<Long> startNanos = new CompletableFuture<>();
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final int[] endPipe = Libc.pipe(0);
  private final Inheritance inheritance;
  private final SignalRelay relay;
  private volatile int pid;
  private volatile boolean letGo;

  private Child(Inheritance inheritance, boolean deafToStops) {
    this.inheritance = inheritance;
    Signals.setHandler(Signals.CHLD, Signals.SIG_DFL);
    relay = new SignalRelay(inheritance, deafToStops);
    if (inheritance.relaunch().isPresent()) {
      List<Integer> descriptors = new ArrayList<>(relay.descriptors());
      descriptors.add(endPipe[0]);
      inheritance.relaunch().get().replaceDescriptors(descriptors);
    }
  }

  private static long[] descriptorLimit() {
    long[] limit = new long[2];
    Libc.getrlimit(Libc.RLIMIT_NOFILE, limit);
    return limit;
  }

  /**
   * Lets jcollect open as many files as it may. A command still gets the limit that we were given.
   */
  public static void raiseDescriptorLimit() {
    Libc.setrlimit(Libc.RLIMIT_NOFILE, new long[] {DESCRIPTOR_LIMIT[1], DESCRIPTOR_LIMIT[1]});
  }

  /**
   * Starts the command, or throws {@link CannotRun} or what {@code prepare} threw.
   *
   * @param prepare runs first on the spawning thread, with the open-file limit raised
   */
  public static Child start(Command command, Inheritance inheritance, Runnable prepare) {
    return start(new Child(inheritance, false), command, prepare);
  }

  /**
   * Starts a command that Valgrind runs. That ignores Ctrl-Z, so its group gets SIGSTOP instead.
   */
  public static Child startSimulated(Command command, Inheritance inheritance) {
    return start(new Child(inheritance, true), command, () -> {});
  }

  /**
   * Stands for a process that runs already. It "ends" when that does, when jcollect is told to
   * stop, or on {@link #letGo}. No signal is passed on to it.
   */
  public static Child attach(RunningProcess process, Inheritance inheritance, Runnable prepare) {
    Child child = new Child(inheritance, false);
    child.pid = process.pid();
    child.relay.catchStops();
    raiseDescriptorLimit();
    try {
      prepare.run();
    } catch (RuntimeException e) {
      child.relay.stop();
      throw e;
    }
    child.startNanos.complete(System.nanoTime());
    Threads.start("watcher", () -> child.watch(process));
    return child;
  }

  /** Ends the wait for a process that was attached to. A command is waited for in any case. */
  public void letGo() {
    letGo = true;
  }

  private void watch(RunningProcess process) {
    String identity = process.identity();
    long[] first = Arrays.copyOf(process.cpuNanos(), 2);
    long[] last = first;
    Poll pause = new Poll(-1);
    boolean running = !identity.isEmpty();
    while (running && !letGo && !relay.isAskedToStop()) {
      pause.await(WATCH_MILLIS);
      long[] now = process.cpuNanos();
      running = process.identity().equals(identity);
      last = now.length > 0 && now[0] >= last[0] && now[1] >= last[1] ? now : last;
    }
    ending.complete(
        new Ending(
            running ? Ending.LEFT_RUNNING : Ending.STATUS_UNKNOWN,
            0,
            System.nanoTime() - startNanos(),
            last[0] - first[0],
            last[1] - first[1]));
    Libc.close(endPipe[1]);
  }

  private static Child start(Child child, Command command, Runnable prepare) {
    try {
      // A thread that cannot be had must be missed now, while there is no program to abandon.
      child.relay.standBy();
      Threads.start("spawner", () -> child.run(command, prepare));
      Threads.result(child.startNanos);
    } catch (RuntimeException e) {
      child.relay.stop();
      throw e;
    }
    child.relay.relayTo(child.pid);
    if (child.inheritance.relaunch().isEmpty()) {
      child.letGoOfDescriptors();
    }
    return child;
  }

  public int pid() {
    return pid;
  }

  /** When it was spawned, by CLOCK_MONOTONIC. */
  public long startNanos() {
    return Threads.result(startNanos);
  }

  public boolean hasEnded() {
    return ending.isDone();
  }

  /** How it ended, if it has. */
  public Optional<Ending> ending() {
    return hasEnded() ? Optional.of(Threads.result(ending)) : Optional.empty();
  }

  /** Once it is awaited: the signal that asked a command to stop, though it may have caught it. */
  public int stopSignal() {
    return relay.stopSignal();
  }

  /** A descriptor that hangs up when the command ends, for those who poll. */
  public int endDescriptor() {
    return endPipe[0];
  }

  /** Waits for the end. */
  public Ending await() {
    Ending result = Threads.result(ending);
    relay.stop();
    return result;
  }

  private void run(Command command, Runnable prepare) {
    long start;
    long[] limit = DESCRIPTOR_LIMIT;
    try {
      raiseDescriptorLimit();
      prepare.run();
      start = System.nanoTime();
      int result = spawn(command, limit);
      if (result == -Libc.ENOEXEC && !command.head().contains("\0")) {
        raiseDescriptorLimit();
        result = spawn(command.throughShell(), limit);
      }
      if (result < 0) {
        throw refusal(command, -result);
      }
      pid = result;
    } catch (RuntimeException | Error e) {
      startNanos.completeExceptionally(e);
      return;
    } finally {
      raiseDescriptorLimit();
    }
    startNanos.complete(start);
    reap(start);
    Libc.close(endPipe[1]);
  }

  private int spawn(Command command, long[] descriptorLimit) {
    try (Spawn spawn = new Spawn(inheritance.blockedSignals(), inheritance.ignoredSignals())) {
      spawn.keepOnly(inheritance.descriptors());
      Libc.setrlimit(Libc.RLIMIT_NOFILE, descriptorLimit);
      return Signals.contains(inheritance.ignoredSignals(), Signals.CHLD)
          ? IgnoredChildGate.start(spawn, command, inheritance)
          : command.startWith(spawn);
    }
  }

  private static CannotRun refusal(Command command, int errno) {
    if (errno == Libc.ENOENT) {
      return new CannotRun(
          CannotRun.NOT_FOUND,
          command.path(),
          "the file exists, but the loader that it names does not",
          "rebuild it for this machine");
    }
    if (errno == Libc.EAGAIN) {
      return new CannotRun(
          CannotRun.OWN_FAILURE,
          command.path(),
          "the limit on processes is reached, of which jcollect takes about 20",
          "raise ulimit -u, or the job's limit on tasks");
    }
    return new CannotRun(
        CannotRun.NOT_EXECUTABLE,
        command.path(),
        Libc.reason(errno),
        "check that it runs without jcollect");
  }

  private void reap(long start) {
    int[] status = new int[1];
    long[] usage = new long[Libc.RUSAGE_WORDS];
    while (Libc.wait4(pid, status, 0, usage) < 0) {
      if (Libc.errno() != Libc.EINTR) {
        ending.completeExceptionally(
            new IllegalStateException("wait4: " + Libc.reason(Libc.errno())));
        return;
      }
    }
    long wallNanos = System.nanoTime() - start;
    int signal = status[0] & 0x7f;
    while (!ending.isDone()) {
      try {
        ending.complete(
            new Ending(
                signal == 0 ? (status[0] >> 8) & 0xff : 0,
                signal,
                wallNanos,
                usage[0] * 1_000_000_000 + usage[1] * 1000,
                usage[2] * 1_000_000_000 + usage[3] * 1000));
      } catch (OutOfMemoryError e) {
        Threads.awaitMemory();
      }
    }
  }

  /** When the program closes a pipe, its other end must see that, so we keep only stderr. */
  private void letGoOfDescriptors() {
    int nothing = Libc.open(Libc.string("/dev/null"), Libc.O_RDWR | Libc.O_CLOEXEC);
    for (int fd : inheritance.descriptors()) {
      if (fd != 2) {
        Libc.dup2(nothing, fd);
      }
    }
    Libc.close(nothing);
  }
}
