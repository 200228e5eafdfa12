package jcollect.collector.probe;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;

/**
 * The Java side of something that is followed inside the program. An instance serves one run. The
 * methods stand in the order in which they are used, and only the first two must be written.
 */
public interface Probe {
  /** The option that asked for it, with its hyphen, for messages. */
  String option();

  /** Its C side, which several probes may share. Throws if that cannot be built here. */
  ProbeLibrary library(Environment environment);

  /** How a library gets into the program. */
  enum Loading {
    /** At the end of {@code LD_PRELOAD}. */
    PRELOADED,
    /** Before whatever the user preloads, such as an allocator. */
    PRELOADED_FIRST,
    /** By a runtime of the program's, which finds it through {@link Probe#variables}. */
    BY_A_RUNTIME
  }

  default Loading loading() {
    return Loading.PRELOADED;
  }

  /** Whether its figures mean anything under the simulator, whose clock does not. */
  default boolean canBeSimulated() {
    return false;
  }

  /** Whether the profile lists its option among the sets that were recorded. */
  default boolean isListedAsSet() {
    return false;
  }

  /**
   * Throws if it cannot be used, and otherwise returns what is known to be amiss.
   *
   * @param program the compiled program that will be measured, if that can be told
   */
  default List<Diagnostic> check(Optional<String> program, Environment environment) {
    return List.of();
  }

  /** It cannot be used. Either refuses the run, or returns the warning for going on without it. */
  default Diagnostic unavailable(UserError why) {
    throw why;
  }

  /** Its bits of {@code Control.features} in probe.h. */
  default long features() {
    return 0;
  }

  /** Puts into the run's folder whatever its library will look for. */
  default void prepare(Path folder) throws IOException {}

  /** What it needs in the program's environment, given the path of its library. */
  default Map<String, String> variables(String library, Environment environment) {
    return Map.of();
  }

  /** The program is about to start. */
  default void start() {}

  /** Copies a probe's files into the profile, on the thread that writes it. */
  interface Drain {
    /** Comes before each flush, and with {@code last} once measuring is over. */
    void copy(boolean last);
  }

  /** Empty if the engine reads its files in step with the samples. Probes may share a drain. */
  default Optional<Drain> drain(ProbeRun run) {
    return Optional.empty();
  }

  /**
   * Whether its library asks questions or reads the control file's tick. The agent must then wake
   * every few milliseconds, which takes some percent of a core.
   */
  default boolean needsAttention() {
    return false;
  }

  /** Answers a process that waits in the agent. On a thread of its own. */
  default void answer(Path folder, String question, String about) throws IOException {}

  /** The site that a kind, key and name on the agent's timeline stand for, if it is this one's. */
  default Optional<SpanSite> site(int kind, long key, String name) {
    return Optional.empty();
  }

  /** Says what the user must know, after the last drain. */
  default void warn(ProbeRun run) {}

  /** Stands in place of {@link #warn} if a preloaded library never started. */
  default Diagnostic notLoaded() {
    return Diagnostic.sawNothing(
        option(),
        "its library was not loaded. The program may be static or setuid, or"
            + " started without LD_PRELOAD.");
  }

  /** Gives up whatever {@link #prepare} and {@link #start} took. */
  default void close() {}
}
