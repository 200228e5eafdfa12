package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.List;

/**
 * Events and metrics that are recorded together.
 *
 * @param simulated the events that stand in for {@code events} in the simulator, where they differ
 * @param builtIn whether events after the first may be left out where they cannot be counted
 */
public record EventSet(
    String name,
    String about,
    List<String> events,
    List<String> simulated,
    List<String> metrics,
    boolean builtIn) {

  private static final List<EventSet> BUILT_INS = load();

  public static List<EventSet> builtIns() {
    return BUILT_INS;
  }

  /** Whether it is the set that counts, and brings the processor's top-down shares. */
  public boolean isTopDown() {
    return builtIn && name.equals("topdown");
  }

  private static List<EventSet> load() {
    DataFile file = DataFile.load("sets.properties");
    List<EventSet> sets = new ArrayList<>();
    for (String name : file.entriesWith("about")) {
      sets.add(
          new EventSet(
              name,
              file.get(name + ".about"),
              file.list(name + ".events"),
              file.list(name + ".simulated"),
              List.of(),
              true));
    }
    return List.copyOf(sets);
  }
}
