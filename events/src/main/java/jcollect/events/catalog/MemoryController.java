package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How one kind of memory controller counts the bytes that pass it.
 *
 * @param pmu a pattern for the names of its PMUs
 * @param families the only processor families that it is for; empty for any
 */
public record MemoryController(String pmu, List<String> families, List<Event> events) {
  /** Which bytes an event counts. Some controllers cannot tell reads from writes. */
  public enum Direction {
    READ,
    WRITE,
    BOTH
  }

  /** One event, as perf spells its terms, and the bytes that each occurrence stands for. */
  public record Event(Direction direction, String terms, int bytes) {}

  /** The catalogue's, in order of preference. */
  public static List<MemoryController> all() {
    DataFile file = DataFile.load("memory.properties");
    List<MemoryController> all = new ArrayList<>();
    for (String name : file.entriesWith("pmu")) {
      List<Event> events = new ArrayList<>();
      for (Direction direction : Direction.values()) {
        String sum = file.get(name + "." + direction.name().toLowerCase(Locale.ROOT));
        for (String product : sum.isEmpty() ? new String[0] : sum.split(" \\+ ")) {
          String[] factors = product.split(" \\* ");
          int bytes = Integer.parseInt(factors[0]);
          List<String> codes = file.list(name + ".events");
          if (codes.isEmpty()) {
            events.add(new Event(direction, factors[1], bytes));
          }
          for (String code : codes) {
            events.add(new Event(direction, "event=" + code + "," + factors[1], bytes));
          }
        }
      }
      all.add(new MemoryController(file.get(name + ".pmu"), file.list(name + ".families"), events));
    }
    return all;
  }
}
