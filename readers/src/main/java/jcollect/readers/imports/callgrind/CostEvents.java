package jcollect.readers.imports.callgrind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;

/** What a file's events are, and the caches that they were simulated in. */
final class CostEvents {
  private static final Pattern CACHE =
      Pattern.compile(
          "(I1|D1|L2|LL) cache: *(\\d{1,12}) B, (\\d{1,6}) B, (?:(\\d{1,6})-way|direct).*");
  private static final Map<String, String> LEVELS =
      Map.of("I1", "L1I", "D1", "L1D", "L2", "LLC", "LL", "LLC");
  private static final Map<String, String> MEANINGS =
      Map.of("Ir", "INST_RETIRED", "I1mr", "L1I_MISSES");
  private static final Map<String, String> ABOUT =
      Map.ofEntries(
          Map.entry("Ir", "Instructions executed."),
          Map.entry("Dr", "Loads."),
          Map.entry("Dw", "Stores."),
          Map.entry("I1mr", "Instruction fetches that missed L1I."),
          Map.entry("D1mr", "Loads that missed L1D."),
          Map.entry("D1mw", "Stores that missed L1D."),
          Map.entry("ILmr", "Instruction fetches that missed the last level."),
          Map.entry("DLmr", "Loads that missed the last level."),
          Map.entry("DLmw", "Stores that missed the last level."),
          Map.entry("ILdmr", "Instruction fetches whose last-level miss wrote a line back."),
          Map.entry("DLdmr", "Loads whose last-level miss wrote a line back."),
          Map.entry("DLdmw", "Stores whose last-level miss wrote a line back."),
          Map.entry("SpLoss1", "Bytes loaded into the first level and never used."),
          Map.entry("SpLoss2", "Bytes loaded into the last level and never used."),
          Map.entry("Ge", "Atomic instructions."),
          Map.entry("sysCount", "System calls."),
          Map.entry("Bc", "Conditional branches."),
          Map.entry("Bcm", "Conditional branches that a simple predictor got wrong."),
          Map.entry("Bi", "Indirect branches."),
          Map.entry("Bim", "Indirect branches that a simple predictor got wrong."));
  private static final List<String> SUMS =
      List.of(
          "L1D_REFS Dr Dw",
          "L1D_MISSES D1mr D1mw",
          "LLC_REFS I1mr D1mr D1mw",
          "LLC_MISSES ILmr DLmr DLmw",
          "BRANCHES Bc Bi",
          "BRANCH_MISSES Bcm Bim");

  /** One measure: the file's column for it, and that for its number of samples or -1. */
  record Column(Measure measure, int weights, int samples) {}

  final List<Column> columns = new ArrayList<>();
  final List<Metric> metrics = new ArrayList<>();
  final List<CacheLevel> caches = new ArrayList<>();

  CostEvents(CostFile file) {
    for (String line : file.ownLines) {
      restore(file, List.of(line.split("\t", -1)));
    }
    if (columns.isEmpty()) {
      describe(file);
    }
  }

  List<Measure> measures() {
    return columns.stream().map(Column::measure).toList();
  }

  private void describe(CostFile file) {
    Map<String, String> spellings = new HashMap<>();
    boolean valgrind = file.isValgrinds();
    for (String event : file.events) {
      // Until Valgrind 3.6 the last level was called L2.
      String modern = valgrind ? event.replaceFirst("^([ID])2m", "$1Lm") : "";
      spellings.put(modern, event);
      Measure measure =
          Measure.withoutCounter(
              event,
              MEANINGS.getOrDefault(modern, ""),
              Unit.EVENTS,
              valgrind ? Basis.SIMULATED : Basis.TRACED,
              ABOUT.getOrDefault(modern, file.eventNames.getOrDefault(event, "")));
      columns.add(new Column(measure, columns.size(), -1));
    }
    for (String sum : SUMS) {
      List<String> words = List.of(sum.split(" "));
      List<String> terms = words.subList(1, words.size());
      if (spellings.keySet().containsAll(terms)) {
        metrics.add(
            new Metric(
                words.get(0),
                terms.stream().map(spellings::get).collect(Collectors.joining(" + ")),
                "",
                "",
                false));
      }
    }
    for (String description :
        spellings.containsKey("D1mr") ? file.descriptions : List.<String>of()) {
      Matcher cache = CACHE.matcher(description);
      if (cache.matches()) {
        addCache(
            requireNonNull(LEVELS.get(cache.group(1))),
            Long.parseLong(cache.group(2)),
            cache.group(4) == null ? 1 : Integer.parseInt(cache.group(4)),
            Integer.parseInt(cache.group(3)));
      }
    }
  }

  private void addCache(String level, long bytes, int ways, int lineBytes) {
    if (bytes > 0
        && ways > 0
        && lineBytes > 0
        && caches.stream().noneMatch(known -> known.name().equals(level))) {
      caches.add(new CacheLevel(level, bytes, ways, lineBytes, CacheLevel.Origin.USER));
    }
  }

  /** Takes the fields of a comment of our own export. */
  private void restore(CostFile file, List<String> fields) {
    try {
      switch (fields.get(0)) {
        case "measure" -> {
          Measure measure =
              new Measure(
                  fields.get(3),
                  fields.get(4),
                  fields.get(5),
                  Unit.valueOf(fields.get(6)),
                  Basis.valueOf(fields.get(7)),
                  Scope.valueOf(fields.get(8)),
                  Integer.parseUnsignedInt(fields.get(9)) & Integer.MAX_VALUE,
                  0,
                  Integer.parseUnsignedInt(fields.get(10)) & 7,
                  fields.get(11),
                  fields.get(12));
          columns.add(
              new Column(
                  measure,
                  Objects.checkIndex(file.events.indexOf(fields.get(1)), file.events.size()),
                  file.events.indexOf(fields.get(2))));
        }
        case "metric" ->
            metrics.add(
                new Metric(
                    fields.get(1),
                    fields.get(2),
                    fields.get(3),
                    fields.get(4),
                    Boolean.parseBoolean(fields.get(5))));
        case "cache" ->
            addCache(
                fields.get(1),
                Long.parseLong(fields.get(2)),
                Integer.parseInt(fields.get(3)),
                Integer.parseInt(fields.get(4)));
        case "caveat" ->
            file.diagnostics.add(
                new Diagnostic(Diagnostic.Level.valueOf(fields.get(1)), fields.get(2)));
        default -> {}
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new UserError(
              "cannot read the file's events",
              "a comment that jprof export wrote is damaged",
              "export it again")
          .at(CostFile.OWN + String.join(" ", fields), 0);
    }
  }
}
