package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jcollect.events.profile.Metric;
import org.jspecify.annotations.Nullable;

/** What the standard events are on one family of processors: one file under {@code families/}. */
public final class Family {
  /** Edge, any-thread, invert and counter mask: with one of them, no event is precise. */
  private static final long X86_FILTER_BITS = 0xffa4_0000L;

  private final String id;
  private final List<DataFile> lineage = new ArrayList<>();
  private @Nullable TopDown topDown;

  /** How a standard event is counted here. Text that does not apply is empty. */
  public record Entry(
      EventCode code, String vendorName, String about, String caveat, String source) {}

  Family(String id) {
    this.id = id;
    String next = id;
    while (!next.isEmpty()) {
      DataFile file = DataFile.load("families/" + next + ".properties");
      lineage.add(file);
      next = file.get("include");
    }
  }

  public String id() {
    return id;
  }

  public String name() {
    return lineage.get(0).get("name");
  }

  List<String> aliases() {
    return lineage.get(0).list("aliases");
  }

  /** General counters for each hardware thread, as documented. */
  public OptionalInt counters() {
    String counters = inherited("counters");
    return counters.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(counters));
  }

  public Optional<Entry> entry(String event) {
    DataFile file = definer(event);
    if (file == null || file.get(event + ".code").equals("none")) {
      return Optional.empty();
    }
    return Optional.of(
        new Entry(
            EventCode.parse(file.get(event + ".code")),
            file.get(event + ".vendor"),
            file.get(event + ".about"),
            file.get(event + ".caveat"),
            file.get(event + ".source")));
  }

  /** Why there is no entry for an event. */
  public String whyMissing(String event) {
    DataFile file = definer(event);
    String reason = file == null ? "" : file.get(event + ".about");
    return "the catalogue's family "
        + id
        + " has no code for it"
        + (reason.isEmpty() ? "" : " (" + reason.replaceFirst("\\.$", "") + ")");
  }

  /** The standard event whose entry has this code, or empty text. */
  public String meaningOf(EventCode code) {
    for (StandardEvent event : StandardEvent.all()) {
      if (entry(event.name()).filter(entry -> entry.code().equals(code)).isPresent()) {
        return event.name();
      }
    }
    return "";
  }

  /** The standard event that one of perf's generic names counts here, or empty text. */
  public String meaningOf(GenericEvent generic) {
    String meaning = inherited("generic." + generic.name());
    return entry(meaning).isPresent() ? meaning : meaningOf(generic.code());
  }

  /** What one of perf's generic names counts here, or empty text. */
  public String about(GenericEvent generic) {
    return inherited("generic." + generic.name() + ".about");
  }

  /** Whether the processor can tie a sample of this event to the instruction that caused it. */
  public boolean isPrecise(EventCode code) {
    return lists("precise", code) && (code.config() & X86_FILTER_BITS) == 0;
  }

  /** Whether a precise sample of this event holds the address of the data. */
  public boolean givesAddresses(EventCode code) {
    return isPrecise(code) && lists("addresses", code);
  }

  /** The kernel's name for an event that must lead this one's group, or empty text. */
  public String leaderOf(EventCode code) {
    for (String leader : List.of("slots", "mem-loads-aux")) {
      if (lists("follows." + leader, code)) {
        return leader;
      }
    }
    return "";
  }

  /** In a list of codes, a raw one without a unit mask stands for every unit mask. */
  private boolean lists(String key, EventCode code) {
    for (String item : DataFile.items(inherited(key))) {
      EventCode listed = EventCode.parse(item);
      long compared = listed.isGeneric() ? -1 : listed.config() > 0xff ? 0xffff : 0xff;
      if (listed.type() == code.type() && listed.config() == (code.config() & compared)) {
        return true;
      }
    }
    return false;
  }

  /** Standard quantities that take several events here. */
  public List<Metric> metrics() {
    Map<String, Metric> metrics = new LinkedHashMap<>();
    for (DataFile file : lineage) {
      for (String key : file.keys()) {
        if (key.startsWith("metric.") && !key.endsWith(".about")) {
          String name = key.substring("metric.".length());
          metrics.putIfAbsent(
              name, new Metric(name, file.get(key), file.get(key + ".about"), "", true));
        }
      }
    }
    return List.copyOf(metrics.values());
  }

  /** Its formulas for {@code -topdown}. They are read only now: few runs need them. */
  public Optional<TopDown> topDown() {
    if (topDown == null && !inherited("topdown").isEmpty()) {
      topDown = new TopDown(inherited("topdown"));
    }
    return Optional.ofNullable(topDown);
  }

  /** libpfm4's name for this family's PMU, or empty text. */
  public String libpfmPmu() {
    return lineage.get(0).get("libpfm");
  }

  /** libpfm4's name for an entry, or empty text. */
  public String libpfmName(String event) {
    for (DataFile file : lineage) {
      String name = file.get(event + ".libpfm");
      if (!name.isEmpty() || file.keys().contains(event + ".code")) {
        return name.equals("none") ? "" : name;
      }
    }
    return "";
  }

  private @Nullable DataFile definer(String event) {
    for (DataFile file : lineage) {
      if (file.keys().contains(event + ".code")) {
        return file;
      }
    }
    return null;
  }

  private String inherited(String key) {
    for (DataFile file : lineage) {
      if (file.keys().contains(key)) {
        return file.get(key);
      }
    }
    return "";
  }
}
