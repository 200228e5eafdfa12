package jcollect.collector.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;

/** One thing that the agent is used for. */
public interface Extension {
  /** The option that asked for it, for messages. */
  String option();

  /** Its bits of {@code Control.features} in agent.h. */
  default long features() {
    return 0;
  }

  /** What it needs in the program's environment, given the path of the library. */
  default Map<String, String> variables(String library) {
    return Map.of();
  }

  /** Puts into the agent's folder whatever is known beforehand. */
  default void prepare(Path folder) throws IOException {}

  /** Answers a link that a waiting process has put into the folder. On a thread of its own. */
  default void answer(Path folder, String question, String about) throws IOException {}

  /** The site that one of the agent's kinds, keys and names stands for, if it is this one's. */
  default Optional<SpanSite> site(int kind, long key, String name) {
    return Optional.empty();
  }

  /** A process has ended, or gone on to another program. On the thread that follows the run. */
  default void processEnded(int pid, long timeNanos) {}

  /** What the user must know after the run, given the agent's messages and the sites entered. */
  default List<Diagnostic> doubts(Map<String, String> messages, Set<SpanSite> entered) {
    return List.of();
  }
}
