package jcollect.collector.count;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jcollect.collector.agent.Agent;
import jcollect.collector.agent.Timeline;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.launch.RunningProcess;
import jcollect.collector.perf.Counter;
import jcollect.collector.record.Later;
import jcollect.collector.record.Pauses;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/**
 * One set of counters for each thread, which the agent splits by span. An inherited set beside them
 * would double the hardware counters in use, so these give the totals too.
 */
final class EachThread implements Counted {
  private static final int ROUND_MILLIS = 25;

  /** While no thread comes and none has marked a span. A round takes CPU time from the program. */
  private static final int IDLE_ROUND_MILLIS = 250;

  /** Loading a program comes before its counters, and is not worth a warning up to this much. */
  private static final long LOADING_NANOS = 3_000_000;

  private static final long SLIGHT_NANOS = 20_000_000;
  private static final double SLIGHT_SHARE = 0.02;

  private final CounterServer server;
  private final Agent agent;
  private final Groups clockGroups;
  private final Map<Integer, Image> images = new LinkedHashMap<>();

  /** Inherited, and needing no counter: its time enabled is that of all threads, counted or not. */
  private @Nullable CounterSet clock;

  private @Nullable Run run;
  private CountedThread.Word ownWord = new CountedThread.Word(false, 0);
  private long imageCount;
  private long countedNanos;
  private long nanosReadingOthers;
  private boolean anyThread;
  private boolean stopped;

  private record Run(Child child, CountRows rows, Pauses pauses, Timeline timeline) {}

  /** A process, while it runs one program. */
  private static final class Image {
    final int index;
    final String program;
    final CountedThread.Word firstWord;
    final Map<Integer, Integer> contextByTid = new HashMap<>();
    final Map<Integer, CountedThread> threads = new LinkedHashMap<>();
    boolean hasAnnouncedItself;

    Image(int index, String program, CountedThread.Word firstWord) {
      this.index = index;
      this.program = program;
      this.firstWord = firstWord;
    }
  }

  EachThread(CounterServer server, Agent agent) {
    this.server = server;
    this.agent = agent;
    PerfAttr dummy = PerfAttr.dummy();
    clockGroups =
        new Groups(
            List.of(
                List.of(new Counter(Counter.AUXILIARY, "", server.setup.machine().cpus(), dummy))));
  }

  @Override
  public Child start(Command command, Inheritance inheritance, boolean paused, Runnable last) {
    if (paused) {
      setPaused(true, System.nanoTime());
    }
    return Child.start(
        command,
        inheritance,
        () -> {
          clock = CounterSet.ofChild(server.setup, clockGroups);
          last.run();
        });
  }

  @Override
  public void begin(Child child, CountRows rows, Later later, Pauses pauses) {
    run = new Run(child, rows, pauses, new Timeline(agent, later, pauses, child.startNanos()));
  }

  private Run run() {
    return requireNonNull(run);
  }

  private Recording recording() {
    return run().rows().recording;
  }

  /** A thread that got no counters still has its calls and times. */
  @Override
  public int of(int pid, int tid) {
    Image image = images.get(pid);
    if (image == null) {
      image = addImage(pid, new RunningProcess(pid).program(), ownWord.paused());
    }
    Integer known = image.contextByTid.get(tid);
    return known != null ? known : addContext(image, tid, image.contextByTid.size());
  }

  private Image addImage(int pid, String path, boolean paused) {
    String program = path.isEmpty() ? CodeModule.UNKNOWN : path;
    Image image =
        new Image(
            recording().addProcess(pid, program),
            program,
            new CountedThread.Word(paused, ownWord.overrules()));
    images.put(pid, image);
    imageCount++;
    addContext(image, pid, 0);
    return image;
  }

  private int addContext(Image image, int tid, int number) {
    int context = recording().writer().add(new Context(image.index, number, tid));
    image.contextByTid.put(tid, context);
    return context;
  }

  @Override
  public int follow(long timeNanos) {
    // Whatever a thread wrote before it went, this round sees.
    List<CountedThread> gone = new ArrayList<>();
    for (Image image : images.values()) {
      image.threads.values().stream().filter(CountedThread::hasGone).forEach(gone::add);
    }
    long now = moment();
    List<CounterServer.Arrival> arrivals = server.takeArrivals();
    Timeline timeline = run().timeline();
    timeline.beginRound(now);
    for (CounterServer.Arrival arrival : arrivals) {
      timeline.advanceTo(arrival.timeNanos());
      add(arrival);
    }
    timeline.advanceTo(now);
    for (CountedThread thread : gone) {
      Image image = images.get(thread.pid);
      if (image != null && image.threads.remove(thread.tid, thread)) {
        end(thread, now);
        if (image.threads.isEmpty()) {
          endImage(thread.pid, now);
          if (new RunningProcess(thread.pid).program().isEmpty()) {
            run().pauses().ended(thread.pid, now);
          }
        }
      }
    }
    boolean idle = arrivals.isEmpty() && !timeline.hasHadEvents();
    server.setAlarm(idle);
    return idle ? IDLE_ROUND_MILLIS : ROUND_MILLIS;
  }

  @Override
  public int descriptor() {
    return server.alarmDescriptor();
  }

  /** Now; but no span that a killed command left open lasts beyond its end. */
  private long moment() {
    Child child = run().child();
    return child.hasEnded() ? child.startNanos() + child.await().wallNanos() : System.nanoTime();
  }

  private void add(CounterServer.Arrival arrival) {
    CounterServer.Request request = arrival.request();
    int pid = request.pid();
    if (request.number() == 0) {
      beginImage(arrival);
    }
    int firstContext = of(pid, pid);
    Image image = requireNonNull(images.get(pid));
    image.hasAnnouncedItself = true;
    CountedThread namesake = image.threads.remove(request.tid());
    if (namesake != null) {
      end(namesake, arrival.timeNanos());
    }
    int context =
        request.number() == 0 ? firstContext : addContext(image, request.tid(), request.number());
    try {
      CountFile file = new CountFile(arrival.file(), server.groups.words());
      image.threads.put(
          request.tid(),
          new CountedThread(arrival, file, context, image.firstWord, agent, run().rows()));
      anyThread = true;
    } catch (IOException itGaveUpAndSaidSo) {
      arrival.counters().close();
    }
  }

  private void beginImage(CounterServer.Arrival arrival) {
    int pid = arrival.request().pid();
    Image former = images.get(pid);
    if (former != null && !former.hasAnnouncedItself && former.program.equals(arrival.program())) {
      return; // A pause from the very start has needed its context.
    }
    if (former != null) {
      endImage(pid, arrival.timeNanos());
    }
    Pauses pauses = run().pauses();
    boolean isChild = former == null && pid != run().child().pid();
    int parent = arrival.request().parentPid();
    addImage(pid, arrival.program(), pauses.isPaused(isChild ? parent : pid));
    if (isChild) {
      pauses.forked(pid, parent, arrival.timeNanos());
    }
  }

  private void endImage(int pid, long timeNanos) {
    requireNonNull(images.get(pid)).threads.values().forEach(thread -> end(thread, timeNanos));
    run().timeline().processEnded(pid, timeNanos);
    images.remove(pid);
  }

  private void end(CountedThread thread, long timeNanos) {
    countedNanos += thread.write(this::isPaused)[server.groups.enabledAt(0)];
    nanosReadingOthers = Math.max(nanosReadingOthers, thread.nanosReadingOthers());
    thread.finish();
    thread.close();
    run().timeline().threadEnded(thread.pid, thread.tid, timeNanos);
  }

  private boolean isPaused(CountedThread.Word word) {
    return word.overrules() == ownWord.overrules() ? word.paused() : ownWord.paused();
  }

  @Override
  public void write(long timeNanos) {
    for (Image image : images.values()) {
      image.threads.values().forEach(thread -> thread.write(this::isPaused));
    }
    run().timeline().writeTotals(timeNanos);
  }

  @Override
  public void setPaused(boolean paused, long timeNanos) {
    ownWord = new CountedThread.Word(paused, timeNanos);
    agent.setPaused(paused, timeNanos);
  }

  @Override
  public boolean hasCountedAnyThread() {
    return anyThread;
  }

  @Override
  public void finish(long timeNanos, boolean commandEnded) {
    agent.stop();
    long allNanos = requireNonNull(clock).read()[clockGroups.enabledAt(0)];
    follow(timeNanos);
    long now = moment();
    Set<String> survivors = new TreeSet<>();
    for (Image image : images.values()) {
      if (commandEnded && !image.threads.values().stream().allMatch(CountedThread::hasGone)) {
        survivors.add(OsText.baseName(image.program));
      }
    }
    List.copyOf(images.keySet()).forEach(pid -> endImage(pid, now));
    run().timeline().finish(now);
    if (!survivors.isEmpty()) {
      warn(
          "Still running when the command ended, and counted only until then: "
              + Names.some(survivors, 5)
              + ". Let the script wait for them.");
    }
    long missed = allNanos - countedNanos;
    if (anyThread && missed > SLIGHT_NANOS + SLIGHT_SHARE * allNanos + LOADING_NANOS * imageCount) {
      warn(
          String.format(
              Locale.ROOT,
              "The counts lack %.0f%% of the command's CPU time. That was spent loading programs,"
                  + " or where jcollect's agent was not: in a static or setuid program, without"
                  + " LD_PRELOAD, or in a thread that pthread_create did not make.",
              100.0 * missed / allNanos));
    }
    if (nanosReadingOthers > SLIGHT_NANOS + SLIGHT_SHARE * (now - run().child().startNanos())) {
      warn(
          String.format(
              Locale.ROOT,
              "A thread spent %.2f s reading other threads' counters, as its regions or routines"
                  + " began and ended. That is in the times, and in the counts of threads that"
                  + " spun meanwhile. Mark longer pieces of work.",
              nanosReadingOthers / 1e9));
    }
  }

  private void warn(String text) {
    recording().writer().add(Diagnostic.warning(text));
  }

  @Override
  public void close() {
    if (stopped) {
      return;
    }
    stopped = true;
    agent.stop();
    server.close();
    server.takeArrivals().forEach(arrival -> arrival.counters().close());
    images.values().forEach(image -> image.threads.values().forEach(CountedThread::close));
    if (run != null) {
      run.timeline().close();
    }
    if (clock != null) {
      clock.close();
    }
  }
}
