package jcollect.readers.imports.meaning;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.catalog.CpuId;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.Family;
import jcollect.events.catalog.GenericEvent;
import jcollect.events.catalog.Processors;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Unit;

/** The processor that foreign counts come from, as far as it is known. */
public final class RecordedCpu {
  private static final CpuId UNKNOWN = new CpuId("", 0, 0);
  private static final List<String> PORTABLE =
      List.of("CPU_CLK_UNHALTED", "INST_RETIRED", "", "", "BRANCHES", "BRANCH_MISSES");
  private static final int CACHE_REFERENCES = 2;

  /** Intel's names for the fixed counters that perf's generic events use. */
  private static final Map<String, String> FIXED =
      Map.of(
          "inst_retired.any", "instructions",
          "cpu_clk_unhalted.thread", "cycles",
          "cpu_clk_unhalted.core", "cycles");

  private final CpuId id;
  private final List<Family> named;
  private final Map<String, Family> byPmu = new HashMap<>();

  private RecordedCpu(CpuId id, List<Family> named) {
    this.id = id;
    this.named = named;
  }

  /** As {@code -cpu} names it; unknown if that is empty. */
  public static RecordedCpu named(String option) {
    return new RecordedCpu(UNKNOWN, option.isEmpty() ? List.of() : Processors.named(option));
  }

  /** From words such as "Intel Skylake SP processor". {@code -cpu} overrides them. */
  public static RecordedCpu described(String words, String option) {
    for (String word : option.isEmpty() ? words.split("\\W+") : new String[0]) {
      // Zen4c is Zen 4 with smaller caches.
      List<Family> found = Processors.withName(word.replaceFirst("(?<=\\d)c$", ""));
      if (!found.isEmpty() && !word.equalsIgnoreCase("intel")) {
        return new RecordedCpu(UNKNOWN, found);
      }
    }
    return named(option);
  }

  /** From perf.data's header, any part of which may be empty. {@code -cpu} only fills a gap. */
  public static RecordedCpu of(
      String cpuid, String description, String architecture, String option) {
    RecordedCpu given = named(option);
    Matcher x86 =
        Pattern.compile("([A-Za-z]+)([,-])(\\d{1,3})\\2(\\p{XDigit}{1,3})(?:\\2.*)?")
            .matcher(cpuid);
    CpuId id = UNKNOWN;
    if (x86.matches() && (x86.group(2).equals("-") || x86.group(4).matches("\\d+"))) {
      id =
          new CpuId(
              x86.group(1),
              Integer.parseInt(x86.group(3)),
              Integer.parseInt(x86.group(4), x86.group(2).equals("-") ? 16 : 10));
    } else if (architecture.matches("aarch64.*|arm64") && cpuid.matches("0x\\p{XDigit}{1,16}")) {
      long midr = Long.parseUnsignedLong(cpuid.substring(2), 16);
      int revision = (int) (((midr >>> 16) & 0xf0) | (midr & 0xf));
      id =
          new CpuId(
              "0x" + Long.toHexString((midr >>> 24) & 0xff), revision, (int) (midr >>> 4) & 0xfff);
    } else if (option.isEmpty() && architecture.matches("aarch64.*|arm64|armv[78].*")) {
      id = new CpuId("0x0", 0, 0);
    } else if (option.isEmpty() && description.contains("Intel")) {
      id = new CpuId(CpuId.INTEL, 0, 0);
    }
    RecordedCpu told = new RecordedCpu(id, List.of());
    boolean vague = List.of("generic", "intel", "armv8").contains(told.family("cpu_core").id());
    return vague && !option.isEmpty() ? given : told;
  }

  /** Whether a PMU's name is that of some of the cores. */
  public static boolean isCorePmu(String pmu) {
    return pmu.matches("cpu|cpu_(?:core|atom|lowpower)|armv[789]_\\w+|apple_\\w+_pmu");
  }

  /** The catalogue's name for it; empty if it is unknown. */
  public String families() {
    Set<String> ids =
        new LinkedHashSet<>(List.of(family("cpu_core").id(), family("cpu_atom").id()));
    return isKnown() ? String.join("+", ids) : "";
  }

  public boolean isKnown() {
    return !family("cpu_core").id().equals("generic");
  }

  /** General counters for each hardware thread. */
  public OptionalInt counters() {
    return family("cpu_core").counters();
  }

  /**
   * A raw code has {@link EventCode#PERF_TYPE_RAW} only if it is a core's. The PMU may be empty.
   */
  public Meaning meaningOf(EventCode code, String pmu) {
    Family family = family(pmu);
    String opened = code.describe();
    if (code.isSoftware()) {
      EventCode plain = new EventCode(code.type(), code.config() == 1 ? 0 : code.config());
      for (StandardEvent event : StandardEvent.all()) {
        if (event.software().equals(Optional.of(plain))) {
          return new Meaning(event.name(), opened, event.unit(), event.about(), "");
        }
      }
    }
    if (code.type() == EventCode.PERF_TYPE_HARDWARE
        && code.config() >= 0
        && code.config() < PORTABLE.size()
        && !PORTABLE.get((int) code.config()).isEmpty()) {
      StandardEvent event = StandardEvent.find(PORTABLE.get((int) code.config())).orElseThrow();
      return new Meaning(event.name(), opened, Unit.EVENTS, event.about(), "");
    }
    Optional<GenericEvent> generic =
        code.isGeneric() ? GenericEvent.find(PerfNames.nameOf(code)) : Optional.empty();
    if (generic.isEmpty()) {
      return fromCatalogue(family, family.meaningOf(code), opened);
    }
    String about = family.about(generic.get());
    String standard = family.meaningOf(generic.get());
    if (family.id().startsWith("zen")
        && !about.isEmpty()
        && code.type() == EventCode.PERF_TYPE_HARDWARE) {
      // The catalogue's own L2 events leave instruction fetches out, so it does not equate them.
      return new Meaning(
          code.config() == CACHE_REFERENCES ? "L2_REFS" : "L2_MISSES",
          opened,
          Unit.EVENTS,
          about,
          "");
    }
    Meaning entry = fromCatalogue(family, standard, opened);
    return new Meaning(
        standard, opened, Unit.EVENTS, about.isEmpty() ? entry.about() : about, entry.caveat());
  }

  /** By perf's name or the vendor's, whose dot LIKWID writes as _, with no PMU or modifiers. */
  public Meaning meaningOf(String name, String pmu) {
    Optional<EventCode> code =
        PerfNames.codeOf(FIXED.getOrDefault(name.toLowerCase(Locale.ROOT), name));
    if (code.isPresent()) {
      return meaningOf(code.get(), pmu);
    }
    Family family = family(pmu);
    for (StandardEvent event : isKnown() ? StandardEvent.all() : List.<StandardEvent>of()) {
      if (family
          .entry(event.name())
          .filter(
              entry ->
                  entry.vendorName().replace('.', '_').equalsIgnoreCase(name.replace('.', '_')))
          .isPresent()) {
        return fromCatalogue(family, event.name(), name);
      }
    }
    return new Meaning("", name, Unit.EVENTS, "", "");
  }

  /**
   * The ratios of those events that no built-in metric gives.
   *
   * @param coverage by a measure's name, the part of the run in which it was counted, if known
   */
  public List<Metric> metrics(List<Measure> measures, Map<String, Double> coverage) {
    List<Metric> metrics = new ArrayList<>(family("cpu_core").metrics());
    metrics.addAll(GenericRatios.of(measures));
    Map<String, Family> kinds = new LinkedHashMap<>(Map.of("cpu_core", family("cpu_core")));
    if (!family("cpu_atom").id().equals(family("cpu_core").id())) {
      kinds.put("cpu_atom", family("cpu_atom"));
    }
    metrics.addAll(new TopDownRatios(measures, coverage).on(kinds));
    return metrics;
  }

  /** Says what is not known of perf's top-down or generic cache events, if there are any. */
  public Optional<Diagnostic> caveat(List<Measure> measures) {
    if (!isKnown() && TopDownRatios.needProcessor(measures)) {
      return Optional.of(
          Diagnostic.note(
              "The processor is unknown, and so are its top-down formulas. Name it with -cpu MODEL,"
                  + " such as skylake, alderlake, zen4 or neoverse-v2."));
    }
    return isKnown()
            || measures.stream().noneMatch(measure -> measure.opened().matches("hardware:[23]"))
        ? Optional.empty()
        : Optional.of(
            Diagnostic.note(
                "The processor is unknown, and so is the level that cache-references and"
                    + " cache-misses count: the last on Intel, L2 on AMD Zen, L1D on Arm. Name it"
                    + " with -cpu MODEL, such as skylake, zen3 or neoverse-n1."));
  }

  private static Meaning fromCatalogue(Family family, String standard, String opened) {
    return family
        .entry(standard)
        .map(entry -> new Meaning(standard, opened, Unit.EVENTS, entry.about(), entry.caveat()))
        .orElse(new Meaning("", opened, Unit.EVENTS, "", ""));
  }

  private Family family(String pmu) {
    String kind = pmu.equals("cpu_atom") || pmu.equals("cpu_lowpower") ? pmu : "cpu_core";
    if (named.size() > 1) {
      // The names of Intel's large cores end in "cove".
      return named.stream()
          .filter(family -> family.id().endsWith("cove") == kind.equals("cpu_core"))
          .findFirst()
          .orElse(named.get(0));
    }
    return named.isEmpty()
        ? byPmu.computeIfAbsent(kind, key -> Processors.identify(id, key))
        : named.get(0);
  }
}
