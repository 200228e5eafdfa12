package jcollect.readers.imports.likwid;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import jcollect.readers.imports.meaning.Meaning;

/**
 * Makes metrics of LIKWID's own. It prints each for one thread in one region, without its formula,
 * and a row of ours may be of several. So each takes the first of these forms that holds:
 *
 * <ul>
 *   <li>A volume or an energy adds up.
 *   <li>A rate adds up over threads, which run side by side, but not over regions.
 *   <li>A ratio that all its printed values show to be one event over another becomes that formula.
 *   <li>Any other is known only in a row of one thread and one region.
 * </ul>
 */
final class MetricColumns {
  private static final double MILLION = 1e6;

  /** LIKWID prints four decimals, or else seven digits. */
  private static final double PRINTED_STEP = 1e-4;

  /** So many digits must agree before a formula is believed. */
  private static final double FEWEST_DIGITS = 2.5;

  private static final Pattern NAME = Pattern.compile("(?s)(.*?) *(?:\\[(.*)\\])?");
  private static final Pattern VOLUME = Pattern.compile("(?i)[KMG]?Bytes?|J|s");
  private static final Pattern RATE = Pattern.compile("(?i).*/s|W");
  private static final Pattern BYTES = Pattern.compile("(?i)([KMG]?)Bytes?(/s)?");

  /** Those that every group has, and that say little of a program's caches. */
  private static final Pattern ROUTINE = Pattern.compile("CPI|IPC|(?:UNCORE_)?CLOCK");

  private static final String CELLS = "likwid_cells";
  private static final String INDEXES = "likwid_region_sum";
  private static final String SQUARES = "likwid_region_squares";

  final List<Column> columns = new ArrayList<>();
  final List<Metric> metrics = new ArrayList<>();

  /** The metrics that a row of several threads or regions lacks. */
  final List<String> ofOneCell = new ArrayList<>();

  private final List<Region> regions;
  private final List<Column> events;
  private final boolean severalCells;
  private boolean guardsRegions;

  MetricColumns(List<Region> regions, List<Column> events) {
    this.regions = regions;
    this.events = events;
    severalCells = regions.size() > 1 || regions.get(0).threads.size() > 1;
    Set<String> taken = new HashSet<>();
    regions.stream()
        .flatMap(region -> region.metrics.keySet().stream())
        .distinct()
        .forEach(printed -> add(printed, taken));
    if (guardsRegions || !ofOneCell.isEmpty()) {
      addInput(CELLS, "1 for each thread in each region.", (region, thread) -> 1);
    }
    if (guardsRegions) {
      Map<Region, Integer> indexes = new HashMap<>();
      regions.forEach(region -> indexes.put(region, indexes.size()));
      ToDoubleBiFunction<Region, Integer> index =
          (region, thread) -> indexes.getOrDefault(region, 0);
      addInput(INDEXES, "The region's number, which tells rows of one region from others.", index);
      addInput(
          SQUARES,
          "The square of the region's number.",
          (region, thread) -> Math.pow(index.applyAsDouble(region, thread), 2));
    }
  }

  /** Whether LIKWID's sum of it over threads means something. */
  static boolean addsUp(String printed) {
    String unit = unit(printed);
    return VOLUME.matcher(unit).matches() || RATE.matcher(unit).matches();
  }

  /** Old groups name some metrics by their unit alone, as "AVX MFLOP/s". */
  private static String unit(String printed) {
    Matcher name = NAME.matcher(printed);
    return name.matches() && name.group(2) != null
        ? name.group(2)
        : printed.endsWith("/s") ? printed.substring(printed.lastIndexOf(' ') + 1) : "";
  }

  private void add(String printed, Set<String> taken) {
    String unit = unit(printed);
    String bare = printed.replaceFirst("(?s) *\\[.*", "");
    // "DP [MFLOP/s]" says nothing without its unit.
    String words =
        unit.matches("(?i).*(?:FLOP|UOP).*/s") && !bare.contains("/") ? bare + " " + unit : bare;
    String word =
        words.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]+", "_").replaceAll("^_|_$", "");
    String name = "LIKWID_" + word;
    for (int turn = 2; !taken.add(name); turn++) {
      name = "LIKWID_" + word + "_" + turn;
    }
    ToDoubleBiFunction<Region, Integer> value =
        (region, thread) ->
            believed(Region.at(region.metrics.get(printed), thread), region, thread);
    Matcher bytes = BYTES.matcher(unit);
    double scale =
        bytes.matches()
            ? Math.pow(
                1000,
                bytes.group(1).isEmpty()
                    ? 0
                    : 1 + "KMG".indexOf(bytes.group(1).toUpperCase(Locale.ROOT)))
            : unit.equals("%") ? 0.01 : 1;
    // Reports put their own prefix before a unit.
    String shown = bytes.matches() ? "B/s" : unit;
    if (unit.matches("(?i)M(?:FLOP|UOP)S?/s|MHz")) {
      scale = MILLION;
      shown = unit.substring(1).replace("FLOP", "flop").replace("UOPS", "uop");
    }
    if (VOLUME.matcher(unit).matches()) {
      // The cycles say the same.
      if (!word.equals("RUNTIME_UNHALTED") || events.isEmpty()) {
        addVolume(name, printed, value, bytes.matches() ? scale : 0);
      }
      return;
    }
    Optional<String> ratio =
        unit.isEmpty() || unit.equals("%") ? ratio(value, scale) : Optional.empty();
    if (ratio.isPresent() && word.matches("CPI|IPC") && hasBuiltInCpi()) {
      return;
    }
    String about = "LIKWID's \"" + printed + "\"";
    String formula;
    if (ratio.isPresent()) {
      formula = ratio.get();
      about += ", from its events.";
    } else {
      String input = name.toLowerCase(Locale.ROOT) + "_ppm";
      addInput(
          input,
          about + ", in millionths.",
          (region, thread) -> MILLION * value.applyAsDouble(region, thread));
      formula =
          input
              + " * "
              + BigDecimal.valueOf(scale).movePointLeft(6).stripTrailingZeros().toPlainString();
      about += ", as rounded as it printed it";
      // A division by 0 leaves a row's value unknown.
      if (RATE.matcher(unit).matches() && regions.size() > 1) {
        guardsRegions = true;
        formula += " / max(0, 1 + " + INDEXES + " ^ 2 - " + CELLS + " * " + SQUARES + ")";
        about += "; summed over threads, and unknown over several regions.";
      } else if (addsUp(printed) || !severalCells) {
        about += severalCells ? "; summed." : ".";
      } else {
        formula += " / max(0, 2 - " + CELLS + ")";
        about += "; known only for one thread in one region.";
        ofOneCell.add(name);
      }
    }
    metrics.add(new Metric(name, formula, about, shown, !ROUTINE.matcher(word).matches()));
  }

  private boolean hasBuiltInCpi() {
    return events.stream()
        .map(event -> event.measure().meaning())
        .toList()
        .containsAll(List.of("INST_RETIRED", "CPU_CLK_UNHALTED"));
  }

  /** An amount is a measure, as an event is. Takes the bytes in its unit, or 0. */
  private void addVolume(
      String name, String printed, ToDoubleBiFunction<Region, Integer> value, double bytes) {
    boolean time = unit(printed).equals("s");
    double scale = time ? 1e9 : bytes > 0 ? bytes : 1000;
    String about =
        "LIKWID's \""
            + printed
            + "\""
            + (time ? "" : bytes > 0 ? ", in bytes" : ", in thousandths")
            + ", as rounded as it printed it.";
    columns.add(
        new Column(
            new Meaning("", name, time ? Unit.NANOSECONDS : Unit.EVENTS, about, "")
                .counted(name, scope()),
            (region, thread) -> scale * value.applyAsDouble(region, thread)));
  }

  private Scope scope() {
    return events.isEmpty() ? Scope.USER : events.get(0).measure().scope();
  }

  /** LIKWID works a metric out as 0 where its events were not counted. */
  private double believed(double printed, Region region, int thread) {
    return printed == 0
            && !region.events.isEmpty()
            && events.stream()
                .anyMatch(event -> Double.isNaN(event.weight().applyAsDouble(region, thread)))
        ? Double.NaN
        : printed;
  }

  private void addInput(String name, String about, ToDoubleBiFunction<Region, Integer> weight) {
    columns.add(
        new Column(
            new Meaning("", name, Unit.MILLIONTHS, about, "").counted(name, scope()), weight));
  }

  /** The one pair of events whose quotient is the printed value, wherever there is one. */
  private Optional<String> ratio(ToDoubleBiFunction<Region, Integer> printed, double scale) {
    List<String> found = new ArrayList<>();
    for (Column top : events) {
      for (Column bottom : events) {
        if (!top.equals(bottom) && fits(printed, scale, top, bottom)) {
          found.add("'" + top.measure().name() + "' / '" + bottom.measure().name() + "'");
        }
      }
    }
    return found.size() == 1 && found.get(0).matches("'[\\w:*=]+' / '[\\w:*=]+'")
        ? Optional.of(found.get(0))
        : Optional.empty();
  }

  private boolean fits(
      ToDoubleBiFunction<Region, Integer> printed, double scale, Column top, Column bottom) {
    double digits = 0;
    for (Region region : regions) {
      for (int thread = 0; thread < region.threads.size(); thread++) {
        double value = printed.applyAsDouble(region, thread);
        double quotient =
            top.weight().applyAsDouble(region, thread)
                / bottom.weight().applyAsDouble(region, thread)
                / scale;
        double step = value < PRINTED_STEP / 2 || value > 1e6 ? value * 1e-5 : PRINTED_STEP;
        if (value > 0 && !(Math.abs(quotient - value) <= 0.51 * step + value * 1e-6)) {
          return false;
        } else if (value == 0 && Double.isFinite(quotient) && quotient >= PRINTED_STEP) {
          return false;
        }
        digits += value > 0 ? Math.log10(value / step) : 0;
      }
    }
    return digits >= FEWEST_DIGITS;
  }
}
