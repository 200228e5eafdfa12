package jcollect.readers.imports.meaning;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.GenericEvent;

/** perf's names for the events that the kernel knows on every processor. */
public final class PerfNames {
  private static final Map<String, EventCode> CODES = load();

  private PerfNames() {}

  /** The code of a generic or raw name, with no PMU or modifiers around it. */
  public static Optional<EventCode> codeOf(String name) {
    OptionalLong raw = mayBeRaw(name) ? EventSpec.rawCode(name) : OptionalLong.empty();
    return raw.isPresent()
        ? Optional.of(new EventCode(EventCode.PERF_TYPE_RAW, raw.getAsLong()))
        : Optional.ofNullable(CODES.get(name));
  }

  /** Quick, since every word of a long log is looked up. */
  private static boolean mayBeRaw(String name) {
    return name.length() > 2
        && Character.toLowerCase(name.charAt(0)) == 'r'
        && Character.digit(name.charAt(1), 16) >= 0
        && Character.digit(name.charAt(name.length() - 1), 16) >= 0
        && (name.charAt(1) == '0' || Character.digit(name.charAt(2), 16) >= 0);
  }

  /** As perf would name a code. */
  public static String nameOf(EventCode code) {
    for (Map.Entry<String, EventCode> known : CODES.entrySet()) {
      if (known.getValue().type() == code.type() && known.getValue().config() == code.config()) {
        return known.getKey();
      }
    }
    return code.describe();
  }

  /** The numbers are those of {@code linux/perf_event.h}. Of two names, perf prints the first. */
  private static Map<String, EventCode> load() {
    Map<String, EventCode> codes = new LinkedHashMap<>();
    number(
        codes,
        EventCode.PERF_TYPE_HARDWARE,
        "cycles,cpu-cycles",
        "instructions",
        "cache-references",
        "cache-misses",
        "branches,branch-instructions",
        "branch-misses");
    number(
        codes,
        EventCode.PERF_TYPE_SOFTWARE,
        "cpu-clock,cpu-clock-msecs",
        "task-clock,task-clock-msecs",
        "page-faults,faults",
        "context-switches,cs",
        "cpu-migrations,migrations,CPU-migrations",
        "minor-faults",
        "major-faults");
    for (GenericEvent generic : GenericEvent.all()) {
      codes.putIfAbsent(generic.name(), generic.code());
    }
    return codes;
  }

  private static void number(Map<String, EventCode> codes, int type, String... spellings) {
    for (int config = 0; config < spellings.length; config++) {
      for (String name : List.of(spellings[config].split(","))) {
        codes.put(name, new EventCode(type, config));
      }
    }
  }
}
