package jcollect.readers.imports.perfdata;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Unit;
import jcollect.readers.imports.meaning.EventName;
import jcollect.readers.imports.meaning.Meaning;
import jcollect.readers.imports.meaning.RecordedCpu;
import jcollect.readers.perf.PerfAttr;

/**
 * The measures of a recording: one for each event; one that adds up an event that was opened on
 * several kinds of core; and one for the latencies that an event's samples carry.
 */
final class Columns {
  /** Of any processor that perf runs on, beside those that count only cycles or instructions. */
  private static final int FEWEST_COUNTERS = 2;

  private final Header header;
  private final String cpuOption;
  private final List<Measure> measures = new ArrayList<>();
  private final List<Metric> latencies = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private int latencyColumns;
  private int firstSampled = Integer.MAX_VALUE;
  private int[] own = new int[0];
  private int[] sums = new int[0];
  private int[] latency = new int[0];

  Columns(Header header, String cpuOption) {
    this.header = header;
    this.cpuOption = cpuOption;
  }

  int of(int event) {
    if (event >= own.length) {
      describe();
    }
    if (own[event] < 0) {
      own[event] =
          add(
              header.attrs.get(event),
              header.attrs.get(event).name(),
              meaning(header.attrs.get(event), header.cpu(cpuOption)));
    }
    firstSampled =
        Math.min(firstSampled, sums[event] < 0 ? own[event] : Math.min(own[event], sums[event]));
    return own[event];
  }

  /** After {@link #of}; -1 if the event is part of no sum. */
  int sumOf(int event) {

    return sums[event];
  }

  int latencyOf(int event) {
    Measure of = measures.get(of(event));
    if (latency[event] < 0) {
      String suffix = ++latencyColumns == 1 ? "" : "_" + latencyColumns;
      latency[event] =
          add(
              header.attrs.get(event),
              "LATENCY" + suffix,
              new Meaning(
                  "",
                  "latency of " + of.opened(),
                  Unit.EVENTS,
                  "Cycles that the accesses of " + of.name() + " took; they overlap.",
                  ""));
      if (!of.name().contains("'")) { // A formula could not quote it.
        latencies.add(
            new Metric(
                "MEAN_LATENCY" + suffix,
                "'" + measures.get(latency[event]).name() + "' / '" + of.name() + "'",
                "Cycles for each sampled access.",
                "",
                true));
      }
    }
    return latency[event];
  }

  List<Measure> measures() {
    describe();
    return measures;
  }

  List<Metric> metrics(RecordedCpu cpu) {
    List<Metric> all = new ArrayList<>(cpu.metrics(measures, Map.of()));
    all.addAll(latencies);
    return all;
  }

  /** The first that has samples. */
  String lead() {
    return measures.get(firstSampled < measures.size() ? firstSampled : 0).name();
  }

  /** perf.data does not say for how long each event had a counter. */
  Optional<Diagnostic> multiplexing(RecordedCpu cpu) {
    Map<String, Integer> byPmu = new HashMap<>();
    for (Attr attr : header.attrs) {
      boolean fixed =
          !cpu.families().startsWith("zen")
              && attr.code.type() == EventCode.PERF_TYPE_HARDWARE
              && attr.plainCode().config() <= 1;
      if (attr.needsCounter() && !fixed) {
        byPmu.merge(kindOf(attr), 1, Integer::sum);
      }
    }
    int most = byPmu.values().stream().max(Integer::compare).orElse(0);
    if (most <= cpu.counters().orElse(FEWEST_COUNTERS) || most <= header.largestGroup()) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnostic.warning(
            "There "
                + (cpu.counters().isPresent() ? "were" : "may have been")
                + " more events than counters. They then take turns, and perf.data does not say for"
                + " how long: totals are too low, and ratios hold only if the turns were equal."));
  }

  private void describe() {
    int first = own.length;
    List<Attr> attrs = header.attrs;
    own = grown(own);
    sums = grown(sums);
    latency = grown(latency);
    RecordedCpu cpu = header.cpu(cpuOption);
    Map<List<Object>, List<Integer>> alike = new LinkedHashMap<>();
    for (int event = first; event < attrs.size(); event++) {
      Attr attr = attrs.get(event);
      if (!kindOf(attr).isEmpty() && attr.code.isGeneric()) {
        alike
            .computeIfAbsent(List.of(attr.plainCode(), attr.scope()), key -> new ArrayList<>())
            .add(event);
      }
    }
    long kinds = attrs.stream().filter(Attr::needsCounter).map(this::kindOf).distinct().count();
    for (List<Integer> events : alike.values()) {
      if (kinds > 1
          && events.size() == kinds
          && events.stream().map(event -> kindOf(attrs.get(event))).distinct().count() == kinds) {
        Attr attr = attrs.get(events.get(0));
        int sum =
            add(
                attr,
                EventName.parse(attr.name()).withoutPmu(),
                cpu.meaningOf(attr.plainCode(), "cpu_core"));
        events.forEach(event -> sums[event] = sum);
      }
    }
    for (int event = first; event < attrs.size(); event++) {
      Attr attr = attrs.get(event);
      Meaning meaning = meaning(attr, cpu);
      if (kinds > 1 && !kindOf(attr).isEmpty()) {
        // One kind's count beside another event's for all kinds would make a false ratio.
        meaning =
            new Meaning(
                "",
                kindOf(attr) + "/" + meaning.opened(),
                meaning.unit(),
                "On " + kindOf(attr) + " only.",
                "");
      }
      // A hardware trace is no count; should it have samples after all, it gets a column then.
      boolean trace =
          attr.code.type() > EventCode.PERF_TYPE_RAW
              && attr.needsCounter()
              && attr.layout.fixedPeriod() == 1
              && !attr.has(PerfAttr.FREQ)
              && !RecordedCpu.isCorePmu(header.pmuOf(attr));
      if (!(attr.isDummy() || trace) || (measures.isEmpty() && event == attrs.size() - 1)) {
        own[event] = add(attr, attr.name(), meaning);
      }
    }
  }

  private Meaning meaning(Attr attr, RecordedCpu cpu) {
    String pmu = header.pmuOf(attr);
    EventCode code = attr.plainCode();
    if (!attr.hasWeights()) {
      return new Meaning(
          "",
          "samples of " + code.describe(),
          Unit.EVENTS,
          "Samples, not events: the file lacks their periods.",
          "");
    }
    boolean raw = code.type() > EventCode.PERF_TYPE_RAW && RecordedCpu.isCorePmu(pmu);
    return cpu.meaningOf(
        raw
            ? new EventCode(EventCode.PERF_TYPE_RAW, code.config(), code.config1(), code.config2())
            : code,
        pmu);
  }

  /** The kind of core, on a hybrid processor; else empty. */
  private String kindOf(Attr attr) {
    String pmu = header.pmuOf(attr);
    boolean hybrid = pmu.startsWith("cpu_") || (attr.code.isGeneric() && attr.pmuType() != 0);
    return !hybrid ? "" : pmu.isEmpty() ? "PMU " + attr.pmuType() : pmu;
  }

  private int add(Attr attr, String name, Meaning meaning) {
    String column = name;
    for (int turn = 2; !names.add(Names.key(column)); turn++) {
      column = name + "#" + turn;
    }
    measures.add(attr.measure(column, meaning));
    return measures.size() - 1;
  }

  private int[] grown(int[] known) {
    int[] more = Arrays.copyOf(known, header.attrs.size());
    Arrays.fill(more, known.length, more.length, -1);
    return more;
  }
}
