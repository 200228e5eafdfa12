package jcollect.collector.machine;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSpec;

/** A source of events under {@code /sys/bus/event_source/devices}. */
public final class Pmu {
  static final String FOLDER = "sys/bus/event_source/devices";

  private final SystemFiles files;
  private final String name;

  Pmu(SystemFiles files, String name) {
    this.files = files;
    this.name = name;
  }

  public String name() {
    return name;
  }

  public int type() {
    return (int) files.number(file("type"), EventCode.PERF_TYPE_RAW);
  }

  /** Whether it counts for a whole socket or cache, and so cannot tell threads apart. */
  public boolean isUncore() {
    return !files.read(file("cpumask")).isEmpty();
  }

  /** For an uncore PMU, the processors on which its events are opened, each with its socket. */
  public Map<Integer, Integer> socketByCpu() {
    Map<Integer, Integer> sockets = new TreeMap<>();
    for (int cpu : SystemFiles.ranges(files.read(file("cpumask"))).stream().toArray()) {
      String id = "sys/devices/system/cpu/cpu" + cpu + "/topology/physical_package_id";
      sockets.put(cpu, (int) files.number(id, 0));
    }
    return sockets;
  }

  /** The events that it names. */
  public List<String> aliases() {
    return files.list(file("events")).stream()
        .filter(alias -> !alias.matches(".*\\.(scale|unit|per-pkg|snapshot)"))
        .toList();
  }

  /** An alias in its own letter case. */
  public Optional<String> alias(String asked) {
    return aliases().stream().filter(alias -> alias.equalsIgnoreCase(asked)).findFirst();
  }

  /** What an alias stands for, such as {@code event=0x2e,umask=0x41}. */
  public String definition(String alias) {
    return files.read(file("events/" + alias));
  }

  /** An alias's code, if the PMU has it. */
  public Optional<EventCode> code(String alias) {
    return alias.isEmpty() || definition(alias).isEmpty()
        ? Optional.empty()
        : Optional.of(encode(EventSpec.parse(alias), Map.of(alias, "")));
  }

  /** Packs a specification's terms as the PMU's format files direct. */
  public EventCode encode(EventSpec spec, Map<String, String> terms) {
    long[] words = new long[3];
    apply(spec, terms, words, true);
    return new EventCode(type(), words[0], words[1], words[2]);
  }

  private void apply(EventSpec spec, Map<String, String> terms, long[] words, boolean mayBeAlias) {
    List<String> formats = files.list(file("format"));
    List<String> wordNames = List.of("config", "config1", "config2");
    for (Map.Entry<String, String> term : terms.entrySet()) {
      String key = term.getKey();
      boolean bare = term.getValue().isEmpty();
      Optional<String> alias = bare && mayBeAlias ? alias(key) : Optional.empty();
      if (formats.contains(key) || wordNames.contains(key)) {
        String format = formats.contains(key) ? files.read(file("format/" + key)) : key + ":0-63";
        int word = wordNames.indexOf(format.split(":")[0]);
        BitSet bits = SystemFiles.ranges(format.substring(format.indexOf(':') + 1));
        long value = bare ? 1 : spec.number("term " + key, term.getValue());
        if (word < 0 || (bits.cardinality() < Long.SIZE && (value >>> bits.cardinality()) != 0)) {
          throw wrong(
              spec,
              key + "=" + term.getValue() + " does not fit " + format,
              "give a smaller value");
        }
        words[word] = deposit(words[word], bits, value);
      } else if (alias.isPresent()) {
        apply(spec, EventSpec.parseTerms(definition(alias.get())), words, false);
      } else if (bare && EventSpec.rawCode(key).isPresent()) {
        words[0] = EventSpec.rawCode(key).getAsLong();
      } else if (!key.equals("name") && !key.equals("period")) {
        List<String> known = new ArrayList<>(formats);
        known.addAll(aliases());
        throw wrong(
            spec,
            "the PMU " + name + " has no term or event '" + key + "'",
            Names.suggest(key, known, "see /" + file("format")));
      }
    }
  }

  private static long deposit(long word, BitSet bits, long value) {
    long result = word;
    long rest = value;
    for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
      result = (result & ~(1L << bit)) | ((rest & 1) << bit);
      rest >>>= 1;
    }
    return result;
  }

  private static UserError wrong(EventSpec spec, String observed, String remedy) {
    return new UserError("cannot encode the event '" + spec.text() + "'", observed, remedy);
  }

  String file(String file) {
    return FOLDER + "/" + name + "/" + file;
  }
}
