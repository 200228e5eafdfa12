package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One of perf's generic names that is no standard event: its meaning varies with the processor. */
public record GenericEvent(String name, EventCode code) {
  private static final List<String> CACHES =
      List.of("L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node");
  private static final List<String> OPERATIONS = List.of("load", "store", "prefetch");
  private static final List<String> PLURALS = List.of("loads", "stores", "prefetches");

  /** The numbers are those of {@code linux/perf_event.h}. */
  public static List<GenericEvent> all() {
    List<GenericEvent> events = new ArrayList<>();
    events.add(of("cache-references", EventCode.PERF_TYPE_HARDWARE, 2));
    events.add(of("cache-misses", EventCode.PERF_TYPE_HARDWARE, 3));
    events.add(of("bus-cycles", EventCode.PERF_TYPE_HARDWARE, 6));
    events.add(of("stalled-cycles-frontend", EventCode.PERF_TYPE_HARDWARE, 7));
    events.add(of("stalled-cycles-backend", EventCode.PERF_TYPE_HARDWARE, 8));
    events.add(of("ref-cycles", EventCode.PERF_TYPE_HARDWARE, 9));
    events.add(of("alignment-faults", EventCode.PERF_TYPE_SOFTWARE, 7));
    events.add(of("emulation-faults", EventCode.PERF_TYPE_SOFTWARE, 8));
    for (int cache = 0; cache < CACHES.size(); cache++) {
      for (int operation = 0; operation < OPERATIONS.size(); operation++) {
        String prefix = CACHES.get(cache) + "-";
        int config = cache | (operation << 8);
        events.add(of(prefix + PLURALS.get(operation), EventCode.PERF_TYPE_HW_CACHE, config));
        String misses = prefix + OPERATIONS.get(operation) + "-misses";
        events.add(of(misses, EventCode.PERF_TYPE_HW_CACHE, config | (1 << 16)));
      }
    }
    return events;
  }

  public static Optional<GenericEvent> find(String name) {
    return all().stream().filter(event -> event.name.equalsIgnoreCase(name)).findFirst();
  }

  public boolean claimsLastLevel() {
    return name.startsWith("LLC");
  }

  private static GenericEvent of(String name, int type, long config) {
    return new GenericEvent(name, new EventCode(type, config));
  }
}
