package jcollect.readers.imports.likwid;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import jcollect.events.base.Names;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import jcollect.readers.imports.meaning.Meaning;
import jcollect.readers.imports.meaning.RecordedCpu;

/** Makes measures of LIKWID's events, and finds what each is in the catalogue. */
final class EventColumns {
  /** LIKWID's names for the events that perf has on every processor. */
  private static final Map<String, String> GENERIC =
      Map.of(
          "INSTR_RETIRED_ANY", "instructions",
          "RETIRED_INSTRUCTIONS", "instructions",
          "INST_RETIRED", "instructions",
          "CPU_CLK_UNHALTED_CORE", "cycles",
          "CPU_CLOCKS_UNHALTED", "cycles",
          "CPU_CYCLES", "cycles",
          "BR_INST_RETIRED_ALL_BRANCHES", "branches",
          "RETIRED_BRANCH_INSTR", "branches",
          "BR_MISP_RETIRED_ALL_BRANCHES", "branch-misses",
          "RETIRED_MISP_BRANCH_INSTR", "branch-misses");

  /** A counter of one of several like units, such as the memory channels: MBOX3C0. */
  private static final Pattern OF_A_UNIT = Pattern.compile("(\\w+?)\\d+(C\\d+|FIX)(:.*)?");

  private EventColumns() {}

  /** Whether a counter counts. The others give joules, or a level such as a temperature. */
  static boolean isCount(String counter) {
    return !counter.startsWith("PWR") && !isLevel(counter);
  }

  private static boolean isLevel(String counter) {
    return counter.startsWith("TMP") || counter.startsWith("VTG") || counter.startsWith("TMA");
  }

  /** One for each event, with like units added up. Levels are left to LIKWID's metrics. */
  static List<Column> of(Collection<Region> regions, RecordedCpu cpu) {
    Map<Region.Event, Set<Region.Event>> units = new LinkedHashMap<>();
    for (Region region : regions) {
      for (Region.Event event : region.events.keySet()) {
        if (!isLevel(event.counter())) {
          String anyUnit = OF_A_UNIT.matcher(event.counter()).replaceFirst("$1*$2$3");
          units
              .computeIfAbsent(
                  new Region.Event(event.name(), anyUnit), unseen -> new LinkedHashSet<>())
              .add(event);
        }
      }
    }
    Set<String> taken = new HashSet<>();
    List<Column> columns = new ArrayList<>();
    units.forEach(
        (event, all) -> {
          // An option such as :EDGEDETECT makes it another event.
          boolean plain = !event.counter().contains(":") && taken.add(Names.key(event.name()));
          String name = plain ? event.name() : event.name() + ":" + event.counter();
          boolean energy = !isCount(event.counter());
          Meaning meaning =
              plain && !energy && all.size() == 1
                  ? cpu.meaningOf(GENERIC.getOrDefault(name, name), "")
                  : new Meaning(
                      "",
                      name,
                      Unit.EVENTS,
                      energy
                          ? "In thousandths of joules."
                          : all.size() > 1 ? "The sum of " + all.size() + " units." : "",
                      "");
          columns.add(
              new Column(
                  meaning.counted(name, scope(event.counter())),
                  (region, thread) -> (energy ? 1000 : 1) * sum(region, all, thread)));
        });
    return columns;
  }

  /** Unless asked, a core's counters leave the kernel out. The others cannot. */
  private static Scope scope(String counter) {
    return counter.matches("(?:FIXC|PMC)\\d+(?::(?!.*KERNEL).*)?") ? Scope.USER : Scope.BOTH;
  }

  /** A unit that the machine lacks has no number, and neither has an event that was not counted. */
  private static double sum(Region region, Set<Region.Event> units, int thread) {
    double sum = Double.NaN;
    for (Region.Event unit : units) {
      double count = Region.at(region.events.get(unit), thread);
      sum = Double.isNaN(count) ? sum : Double.isNaN(sum) ? count : sum + count;
    }
    return sum;
  }
}
