package jcollect.collector.count;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import jcollect.collector.agent.Agent;
import jcollect.collector.launch.RunningProcess;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Poll;
import jcollect.collector.linux.UnixSocket;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.collector.probe.ProbeRun;
import jcollect.collector.record.OpenProfile;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.Threads;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.RuntimeFrames;
import org.jspecify.annotations.Nullable;

/**
 * Opens counters for each thread that the agent announces, and passes it copies. The thread waits
 * for that, so this has a thread of its own, which does nothing else.
 */
public final class CounterServer implements Probe {
  /** The feature of probe.h. */
  private static final long COUNTING = 8;

  private static final int REQUEST_WORDS = 6;
  private static final int FEW_PROCESSES = 256;
  private static final long PAUSE_WITHOUT_DESCRIPTORS_NANOS = 5_000_000;

  final CountSetup setup;
  final Groups groups;
  private final List<Arrival> arrivals = new ArrayList<>();
  private final IntObjectHashMap<Client> processes = new IntObjectHashMap<>();
  private Path folder = Path.of("");
  private int tidyAt = FEW_PROCESSES;
  private int listening = -1;
  private int[] stopPipe = {};
  private int[] alarmPipe = {};
  private boolean alarmIsSet;
  private @Nullable FutureTask<Boolean> task;
  private volatile String lastRefusal = "";

  /**
   * {@code Request} in counters.h.
   *
   * @param number in order of creation; 0 for the first thread after an exec or a fork
   * @param routine the address at which the thread starts
   */
  record Request(int pid, int tid, int parentPid, int number, long routine, long fileTime) {}

  /**
   * A thread that has been given counters.
   *
   * @param program the path of its executable, if it is the first thread
   * @param executable see {@link CountedThread#executableOf}
   */
  record Arrival(
      Request request,
      long timeNanos,
      String program,
      Object executable,
      Path file,
      CounterSet counters) {}

  /** A process, while it runs one program. */
  private static final class Client {
    final List<CounterSet> sets = new ArrayList<>();

    /** Those whose threads have made us look for an OpenMP runtime. */
    final LongHashSet routines = new LongHashSet();

    boolean hasOpenMp;
  }

  public CounterServer(CountSetup setup) {
    this.setup = setup;
    groups = new Groups(setup.groups());
  }

  @Override
  public String option() {
    return "-count";
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return Agent.LIBRARY;
  }

  @Override
  public long features() {
    return COUNTING;
  }

  @Override
  public void prepare(Path agentFolder) throws IOException {
    folder = agentFolder;
    listening = UnixSocket.listening(OsText.name(folder.resolve("counters")));
  }

  @Override
  public void start() {
    stopPipe = Libc.pipe(0);
    alarmPipe = Libc.pipe(Libc.O_NONBLOCK);
    FutureTask<Boolean> serving = new FutureTask<>(this::serve, true);
    Threads.start("counters", serving);
    task = serving;
  }

  /** The threads that have come since the last call, in order. */
  synchronized List<Arrival> takeArrivals() {
    List<Arrival> taken = List.copyOf(arrivals);
    arrivals.clear();
    return taken;
  }

  /** What the alarm makes readable. */
  int alarmDescriptor() {
    return alarmPipe[0];
  }

  /** Silences the alarm, and says whether the next arrival is to sound it. */
  synchronized void setAlarm(boolean set) {
    Libc.read(alarmPipe[0], new byte[1], 1);
    alarmIsSet = set;
    soundAlarmIfDue();
  }

  private void soundAlarmIfDue() {
    if (alarmIsSet && !arrivals.isEmpty()) {
      alarmIsSet = false;
      Libc.write(alarmPipe[1], new byte[1], 1);
    }
  }

  /** Once the socket is closed, no thread waits for us. */
  private void serve() {
    IntArrayList waiting = new IntArrayList();
    try {
      while (!Poll.isReadable(stopPipe[0])) {
        IntArrayList watched = IntArrayList.from(stopPipe[0], listening);
        watched.addAll(waiting);
        new Poll(watched.toArray()).await(-1);
        int connection = UnixSocket.accept(listening);
        if (connection >= 0) {
          waiting.add(connection);
        } else if (Libc.errno() == Libc.EMFILE) {
          LockSupport.parkNanos(PAUSE_WITHOUT_DESCRIPTORS_NANOS);
        }
        waiting.removeAll(this::answer);
      }
    } catch (RuntimeException | Error e) {
      lastRefusal = OpenProfile.explain(e);
    } finally {
      for (int connection : waiting.toArray()) {
        Libc.close(connection);
      }
      Libc.close(listening);
    }
  }

  /** Returns false, and leaves the connection open, if its request has yet to come. */
  private boolean answer(int connection) {
    long[] words = new long[REQUEST_WORDS];
    long bytes = Libc.read(connection, words, 8L * words.length);
    if (bytes < 0 && Libc.errno() == Libc.EAGAIN) {
      return false;
    }
    if (bytes == 8L * words.length) {
      grant(
          connection,
          new Request(
              (int) words[0], (int) words[1], (int) words[2], (int) words[3], words[4], words[5]));
    }
    Libc.close(connection);
    return true;
  }

  private void grant(int connection, Request request) {
    int pid = request.pid();
    if (UnixSocket.peer(connection) != pid) {
      lastRefusal =
          "They run in a PID namespace of their own: start jcollect inside the container.";
      return;
    }
    if (!Files.exists(Path.of("/proc/" + pid + "/task/" + request.tid()))) {
      return; // Its process has just ended.
    }
    Client client = clientOf(request);
    CounterSet counters;
    try {
      counters = CounterSet.ofThread(setup.kernel(), groups, request.tid());
    } catch (CounterSet.Refused e) {
      lastRefusal =
          e.errno == Libc.EMFILE
              ? "jcollect needs a descriptor for each event of each thread: raise ulimit -Hn."
              : "The kernel refused them (" + e.getMessage() + "), as it does if not dumpable.";
      return;
    }
    client.sets.removeIf(CounterSet::isClosed);
    client.sets.add(counters);
    long[] grant = new long[2 + 2 * groups.size()];
    grant[0] = hasOpenMp(client, request) ? 1 : 0;
    grant[1] = groups.size();
    for (int i = 0; i < groups.size(); i++) {
      grant[2 + 2 * i] = counters.id(i);
      grant[3 + 2 * i] = groups.words(i);
    }
    String name = "counts-" + Long.toHexString(request.tid()) + "-";
    int[] leaders = counters.leaders();
    Arrival arrival =
        new Arrival(
            request,
            System.nanoTime(),
            request.number() == 0 ? new RunningProcess(pid).program() : "",
            CountedThread.executableOf(pid, request.tid()),
            folder.resolve(name + Long.toHexString(request.fileTime())),
            counters);
    counters.setEnabled(true);
    // It is known before the thread runs on, and its counters are not closed while they are sent.
    synchronized (this) {
      arrivals.add(arrival);
      UnixSocket.send(connection, grant, leaders);
      soundAlarmIfDue();
    }
  }

  /** A thread's counters outlast its exec, and would count the new program a second time. */
  private Client clientOf(Request request) {
    Client client = processes.get(request.pid());
    if (client != null && request.number() != 0) {
      return client;
    }
    if (client != null) {
      client.sets.forEach(set -> set.setEnabled(false));
    }
    if (processes.size() >= tidyAt) {
      processes.removeAll((pid, each) -> each.sets.stream().allMatch(CounterSet::isClosed));
      tidyAt = 2 * processes.size() + FEW_PROCESSES;
    }
    Client fresh = new Client();
    processes.put(request.pid(), fresh);
    return fresh;
  }

  /** Reading a process's maps is slow, so it is done only for each new kind of thread. */
  private static boolean hasOpenMp(Client client, Request request) {
    if (request.number() != 0 && !client.hasOpenMp && client.routines.add(request.routine())) {
      for (RunningProcess.Mapping mapping : new RunningProcess(request.pid()).code()) {
        client.hasOpenMp |= RuntimeFrames.isOpenMpRuntime(mapping.path(), "");
      }
    }
    return client.hasOpenMp;
  }

  @Override
  public void warn(ProbeRun run) {
    run.sayIfTold(
        "no-counters",
        Diagnostic.partial(
            "Some threads got no counters, so the counts are too low. "
                + (lastRefusal.isEmpty()
                    ? "jcollect was stopped, or they were out of descriptors (ulimit -n) or of"
                        + " room in "
                        + folder.getParent()
                        + "."
                    : lastRefusal)));
    run.sayIfTold(
        "counters-closed",
        Diagnostic.partial(
            "The program closed the descriptors of its counters, so its regions and routines"
                + " lack what came after. The totals have it."));
    run.sayIfTold(
        "counts-unsplit",
        Diagnostic.partial(
            "Some regions' and routines' counts are too low: a thread nested them in tens of"
                + " thousands of different ways. Trace fewer. The totals are whole."));
  }

  /** No thread gets counters from now on. */
  @Override
  public void close() {
    if (task != null) {
      Libc.close(stopPipe[1]);
      Threads.result(task);
      Libc.close(stopPipe[0]);
      Libc.close(alarmPipe[0]);
      Libc.close(alarmPipe[1]);
    } else {
      Libc.close(listening);
    }
    task = null;
    listening = -1;
  }
}
