package jcollect.readers.imports.perfstat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Decimals;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.meaning.EventName;
import jcollect.readers.imports.meaning.GenericRatios;
import org.jspecify.annotations.Nullable;

/**
 * The named ratios that perf prints beside one run's counts. Recent versions leave out the counts
 * behind them: all those of top-down, and one of each pair under {@code -d}.
 */
final class PrintedRatios {
  private static final String VALUE = "(?<value>-?\\d{1,12}(?:[.,]\\d{1,9})?|-?nan|inf)";
  private static final String NAMED = "(?<unit>[^#(\",;]*?)(?<gap> *)\\b(?<name>[A-Za-z]\\w*)";
  private static final List<Pattern> FORMS =
      List.of(
          Pattern.compile("# *" + VALUE + " +" + NAMED + " *(?:\\(.*)?$"),
          Pattern.compile(
              "\"metric-value\" *: *\"?" + VALUE + "\"?, *\"metric-unit\" *: *\"" + NAMED + "\""),
          Pattern.compile("[;|\t]" + VALUE + "[;|\t]" + NAMED + "$"),
          Pattern.compile(",(?<value>-?\\d{1,12}\\.\\d{1,9}|-?nan)," + NAMED + "$"));
  private static final Pattern GROUP = Pattern.compile("Topdown\\w*(?: \\((\\w+)\\))?");

  /** Those whose counts perf always prints. */
  private static final Pattern NEEDLESS =
      Pattern.compile(
          "\\w+_(?:per_second|frequency)|CPUs_utilized|insn_per_cycle|branch_miss_rate"
              + "|stalled_cycles_per_instruction|GHz|CPUs");

  private static final double LARGEST = 1e12;

  /** One ratio over all intervals and places. */
  private static final class Sum {
    String unit = "";
    double value = Double.NaN;
    double share = 1;
    int lines;

    /** The counts that the lines imply; NaN if one implies none. */
    double top;

    double bottom;
  }

  private final Map<EventName, Sum> sums = new LinkedHashMap<>();
  private final List<Sum> awaitingShare = new ArrayList<>();
  private String kind = "";

  /** Takes any line of the run, and the count on it. Returns whether it has a ratio. */
  boolean add(String line, @Nullable StatRow row) {
    Matcher group = row == null && line.contains("Topdown") ? GROUP.matcher(line) : null;
    if (row != null) {
      EventName event = EventName.parse(row.event());
      kind = event.isOnOneKind() ? event.pmu() : "";
      awaitingShare.clear();
    } else if (group != null && group.find()) {
      kind = Objects.toString(group.group(1), "");
      awaitingShare.clear();
    }
    Matcher ratio = find(line);
    if (ratio == null) {
      return false;
    }
    Sum sum = sums.computeIfAbsent(new EventName(kind, ratio.group("name"), ""), key -> new Sum());
    String unit = ratio.group("unit").strip();
    sum.unit = unit.startsWith("%") || unit.startsWith("percent") ? "%" : unit;
    double value =
        ratio.group("value").contains("n")
            ? Double.NaN
            : Decimals.value(ratio.group("value")) / (sum.unit.equals("%") ? 100 : 1);
    if (!Double.isNaN(value)) {
      sum.value = value;
      sum.lines++;
      double bottom = row == null ? Double.NaN : bottom(ratio.group("name"), value, row);
      sum.top += value * bottom;
      sum.bottom += bottom;
    }
    // perf prints the share of a group of ratios after the last.
    awaitingShare.add(sum);
    String percent = row == null ? StatRow.percentIn(line) : row.percent();
    if (!percent.isEmpty()) {
      awaitingShare.forEach(
          each -> each.share = Math.min(each.share, Decimals.value(percent) / 100));
      awaitingShare.clear();
    }
    return true;
  }

  int size() {
    return sums.size();
  }

  private static @Nullable Matcher find(String line) {
    if (line.length() > StatRow.MAX_LENGTH) {
      return null;
    }
    for (Pattern form : line.indexOf('#') >= 0 ? FORMS.subList(0, 1) : FORMS) {
      Matcher ratio = form.matcher(line);
      // Old versions describe a ratio in words, such as "% of all branches".
      if (ratio.find()
          && !NEEDLESS.matcher(ratio.group("name")).matches()
          && (ratio.group("name").matches(".*_.*|[A-Z][A-Z\\d].*")
              || ratio.group("unit").equals("percent of slots")
              || (ratio.group("gap").length() > 1 && !ratio.group("unit").isEmpty()))
          && !ratio.group("unit").matches("% of .*|of .*")) {
        return ratio;
      }
    }
    return null;
  }

  /** The divisor of one line's ratio, which is the weight of that line among others. */
  private static double bottom(String name, double value, StatRow row) {
    String event = EventName.parse(row.event()).bare();
    String digits = row.value().replaceAll("\\D", "");
    double count = digits.isEmpty() ? 0 : Double.parseDouble(digits);
    return GenericRatios.printedAs(name)
        .map(
            ratio ->
                event.equals(ratio.bottom())
                    ? count
                    : !event.equals(ratio.top()) ? Double.NaN : count == 0 ? 0 : count / value)
        .orElse(Double.NaN);
  }

  /** Those that have one value for the whole run. */
  List<PrintedRatio> known() {
    List<PrintedRatio> known = new ArrayList<>();
    sums.forEach(
        (name, sum) -> {
          if (isKnown(sum)) {
            known.add(
                new PrintedRatio(name.bare(), name.pmu(), sum.unit, value(sum), sum.share, "", 0));
          }
        });
    return known;
  }

  Optional<Diagnostic> leftOut() {
    List<String> names =
        sums.entrySet().stream()
            .filter(each -> each.getValue().lines > 0 && !isKnown(each.getValue()))
            .map(each -> each.getKey().bare())
            .distinct()
            .toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Diagnostic.note(
                "perf's own "
                    + Names.some(names, 8)
                    + " cannot be shown: a ratio needs one value for the whole run, which is not"
                    + " negative."));
  }

  private static double value(Sum sum) {
    return sum.lines > 1 ? sum.top / sum.bottom : sum.value;
  }

  private static boolean isKnown(Sum sum) {
    return value(sum) >= 0 && value(sum) < LARGEST;
  }
}
