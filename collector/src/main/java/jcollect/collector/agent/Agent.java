package jcollect.collector.agent;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import jcollect.collector.launch.Command;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Scratch;
import jcollect.collector.record.OpenProfile;
import jcollect.events.base.Environment;
import jcollect.events.base.Host;
import jcollect.events.base.OsText;
import jcollect.events.base.Threads;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/** The agent for one run: its private folder, and the environment that loads it. */
public final class Agent implements AutoCloseable {
  /** The words of {@code Control} in agent.h. */
  private static final int PAUSED = 0;

  private static final int PAUSE_CHANGED = 1;
  private static final int RECORDER = 2;
  private static final int ANSWERS_UNTIL = 3;
  private static final int QUESTIONS = 4;
  private static final int FEATURES = 5;
  private static final int THREADS = 6;
  private static final int THREADS_SEEN = 7;
  private static final int BLOCKS_ALLOWED = 9;
  private static final int TICK = 10;
  private static final int CONTROL_BYTES = 4096;
  private static final long RECORDING = 1;

  private static final long LOOK_NANOS = 2_000_000;
  private static final long PROMISE_NANOS = 3_000_000_000L;
  private static final long LONGEST_ANSWER_NANOS = 120_000_000_000L;
  private static final String MEMORY = "/dev/shm";
  private static final String QUESTION = "ask-";

  private final List<Extension> extensions;
  private final Path library;
  private final Scratch folder;
  private final SharedFile control;
  private final List<Diagnostic> faults = new CopyOnWriteArrayList<>();
  private @Nullable FutureTask<Boolean> server;
  private volatile boolean stopped;
  private volatile @Nullable Throwable fault;
  private final Set<String> answered = new HashSet<>();

  /** Builds the agent if need be, or throws why it cannot be had. */
  public Agent(Environment environment, List<Extension> extensions) {
    this.extensions = extensions;
    Path built = AgentBuild.ensure(environment);
    // The files are written all the time, which a disk or a network would feel.
    List<String> parents = new ArrayList<>(List.of(MEMORY));
    parents.addAll(environment.temporaryFolders());
    folder = new Scratch(parents);
    try {
      library = folder.preloadable(built);
      long features = RECORDING;
      for (Extension extension : extensions) {
        extension.prepare(folder.path());
        features |= extension.features();
      }
      control =
          new SharedFile(
              Files.write(folder.path().resolve("control"), new byte[CONTROL_BYTES]),
              CONTROL_BYTES);
      control.release(RECORDER, Libc.getpid());
      // A backlog longer than one timeline's would keep the samples waiting too long.
      long spare = folder.path().toFile().getUsableSpace() / 8 / (8 * ThreadLog.BLOCK_EVENTS);
      allowBlocks(Math.min(ThreadLog.MAX_BLOCKS, spare));
      control.release(FEATURES, features);
    } catch (IOException e) {
      folder.close();
      throw new UserError("cannot write in " + folder.name(""), e, "free some space there");
    }
  }

  /** Throws if the loader would not put the agent into this program. */
  public static void checkProgram(String program, String option) {
    Path file = OsText.path(program);
    String problem = "cannot use " + option + " on " + program;
    String instead = "; -elapsed and -stacks need no agent";
    try {
      ElfFile elf = ElfFile.open(file);
      if (elf.machine() != (Host.isArm() ? ElfFile.EM_AARCH64 : ElfFile.EM_X86_64)) {
        throw new UserError(
            problem, "it is built for another processor, or for 32 bits", "rebuild it");
      } else if (elf.interpreter().isEmpty() && !OsText.baseName(program).startsWith("ld-")) {
        throw new UserError(
            problem,
            "it is linked statically, so jcollect's agent cannot be loaded into it",
            "link it without -static" + instead);
      } else if (((int) Files.getAttribute(file, "unix:mode") & 06000) != 0) {
        throw new UserError(
            problem,
            "it is setuid or setgid, so jcollect's agent cannot be loaded into it",
            "measure a copy that is not");
      }
    } catch (IOException aScript) {
      // The handshake will tell.
    }
  }

  /** What {@link #wrap} changes, for the profile. */
  public List<String> changedVariables() {
    List<String> changed = new ArrayList<>();
    changed.add("LD_PRELOAD+=" + AgentBuild.LIBRARY);
    changed.add("JCOLLECT_AGENT=(a temporary folder)");
    changed.add("ASAN_OPTIONS+=verify_asan_link_order=0");
    variables(AgentBuild.LIBRARY).forEach((name, value) -> changed.add(name + "=" + value));
    return changed;
  }

  /** The command with the agent in it, which must be started at once. */
  public Command wrap(Command command) {
    Environment environment =
        command
            .environment()
            .withAdded("LD_PRELOAD", OsText.name(library))
            .withAdded("ASAN_OPTIONS", "verify_asan_link_order=0")
            .with("JCOLLECT_AGENT", folder.name(""));
    for (Map.Entry<String, String> variable : variables(OsText.name(library)).entrySet()) {
      environment = environment.with(variable.getKey(), variable.getValue());
    }
    control.release(ANSWERS_UNTIL, System.nanoTime() + PROMISE_NANOS);
    control.release(TICK, System.nanoTime());
    FutureTask<Boolean> task = new FutureTask<>(this::serve, true);
    Threads.start("agent", task);
    server = task;
    return new Command(command.path(), command.arguments(), environment);
  }

  private Map<String, String> variables(String libraryName) {
    Map<String, String> all = new TreeMap<>();
    extensions.forEach(extension -> all.putAll(extension.variables(libraryName)));
    return all;
  }

  public void setPaused(boolean paused, long timeNanos) {
    control.release(PAUSED, paused ? 1 : 0);
    control.release(PAUSE_CHANGED, timeNanos);
  }

  /** From now on the agent records nothing, and waits for nothing. */
  public void stop() {
    stopped = true;
    control.release(FEATURES, 0);
  }

  void processEnded(int pid, long timeNanos) {
    extensions.forEach(extension -> extension.processEnded(pid, timeNanos));
  }

  Path folder() {
    return folder.path();
  }

  /** Grows whenever a thread has made its file. */
  long news() {
    return control.acquire(THREADS);
  }

  /** The agent makes only so many files beyond those that have been found. */
  void hasSeen(long news) {
    control.release(THREADS_SEEN, news);
  }

  /** Lets the threads' timelines grow by so many more blocks in all. */
  void allowBlocks(long count) {
    control.release(BLOCKS_ALLOWED, control.word(BLOCKS_ALLOWED) + count);
  }

  /** The site that one of the agent's kinds, keys and names stands for. */
  public SpanSite site(int kind, long key, String name) {
    for (Extension extension : extensions) {
      Optional<SpanSite> site = extension.site(kind, key, name);
      if (site.isPresent()) {
        return site.get();
      }
    }
    return SpanSite.named(SpanSite.Kind.OTHER, "");
  }

  /** What the user must know, once the run is over. */
  List<Diagnostic> doubts(Set<SpanSite> entered) {
    Map<String, String> messages = links("*");
    if (!messages.containsKey("loaded")) {
      return List.of(
          Diagnostic.warning(
              extensions.get(0).option()
                  + " saw nothing: jcollect's agent was not loaded. The program may be static or"
                  + " setuid, or started without LD_PRELOAD."));
    }
    List<Diagnostic> doubts = new ArrayList<>(faults);
    Throwable own = fault;
    if (own != null) {
      doubts.add(Diagnostic.partial("Tracing stopped early: " + OpenProfile.explain(own)));
    }
    if (messages.containsKey("no-room")) {
      doubts.add(
          Diagnostic.partial(
              "Some threads' calls and regions are missing: they could not make their files in "
                  + folder.path().getParent()
                  + ". Free some space there, or raise ulimit -f, -n or -v."));
    }
    if (messages.containsKey("too-far-ahead")) {
      doubts.add(
          Diagnostic.partial(
              "Some threads' calls and regions are missing: hundreds of threads or processes began"
                  + " while jcollect was stopped, or thousands before it could look."));
    }
    if (messages.containsKey("pauses-lost")) {
      doubts.add(
          Diagnostic.partial(
              "The program paused and resumed faster than jcollect could follow, so some samples"
                  + " are on the wrong side. Pause around larger pieces of work."));
    }
    extensions.forEach(extension -> doubts.addAll(extension.doubts(messages, entered)));
    return doubts;
  }

  private Map<String, String> links(String pattern) {
    Map<String, String> links = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.path(), pattern)) {
      for (Path file : files) {
        if (Files.isSymbolicLink(file)) {
          links.put(file.getFileName().toString(), OsText.name(Files.readSymbolicLink(file)));
        }
      }
    } catch (IOException e) {
      faults.add(unreadable(e));
    }
    return links;
  }

  Diagnostic unreadable(IOException e) {
    return Diagnostic.partial(
        "Some calls and regions are missing: the agent's files in "
            + folder.path().getParent()
            + " cannot be used ("
            + UserError.reason(e)
            + ").");
  }

  /**
   * A process that has asked waits only while we keep promising, so it is never left waiting. The
   * answers are worked out on another thread, so that no promise need be long.
   */
  private void serve() {
    try {
      keepPromising();
    } catch (RuntimeException | Error e) {
      control.release(ANSWERS_UNTIL, 0);
      fault = e;
    }
  }

  private void keepPromising() {
    FutureTask<Boolean> answering = null;
    long seen = 0;
    long asked = 0;
    while (!stopped) {
      long now = System.nanoTime();
      boolean idle = answering == null || answering.isDone();
      if (idle && control.acquire(QUESTIONS) != seen) {
        seen = control.acquire(QUESTIONS);
        asked = now;
        answering = new FutureTask<>(this::answerAll, true);
        Threads.start("answers", answering);
      }
      boolean able =
          faults.isEmpty() && fault == null && (idle || now - asked < LONGEST_ANSWER_NANOS);
      control.release(ANSWERS_UNTIL, able ? now + PROMISE_NANOS : 0);
      control.release(TICK, System.nanoTime());
      LockSupport.parkNanos(LOOK_NANOS);
    }
  }

  private void answerAll() {
    try {
      for (Map.Entry<String, String> link : links(QUESTION + "*").entrySet()) {
        for (Extension extension :
            answered.add(link.getKey()) ? extensions : List.<Extension>of()) {
          extension.answer(
              folder.path(), link.getKey().substring(QUESTION.length()), link.getValue());
        }
      }
    } catch (IOException e) {
      faults.add(unreadable(e));
    } catch (RuntimeException | Error e) {
      fault = e;
    }
  }

  @Override
  public void close() {
    stop();
    if (server != null) {
      Threads.result(server);
    }
    control.close();
    folder.close();
  }
}
