package jcollect.readers.imports.perfstat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Decimals;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.readers.imports.meaning.EventName;
import org.jspecify.annotations.Nullable;

/** The lines of one run, added up under both readings of its numbers until one is settled. */
final class Block {
  static final int MAX_EVENTS = 1000;
  private static final int MAX_PLACES = 1 << 20;
  private static final Pattern COMMENT_DECIMALS = Pattern.compile("# +\\d+([.,])\\d+");

  private final String file;
  private final String command;
  private final boolean headed;
  private final Target target;
  private final PrintedRatios ratios = new PrintedRatios();
  private final Map<String, Sum> sums = new LinkedHashMap<>();
  private final Map<String, Integer> seen = new HashMap<>();
  private final Set<DecimalMark> possible = EnumSet.allOf(DecimalMark.class);
  private final Set<DecimalMark> hinted = EnumSet.noneOf(DecimalMark.class);
  private final long[] times = {Ending.UNKNOWN_TIME, Ending.UNKNOWN_TIME, Ending.UNKNOWN_TIME};
  private @Nullable StatRow first;
  private @Nullable Sum latest;
  private @Nullable RatioTable table;
  private String time = "";
  private String doubtful = "";
  private long firstUnread;
  private long unread;
  private boolean cutShort;
  private long lastLine = -1;
  private boolean lacksShares;
  private int meanOf;

  /** One event over all intervals and places. */
  private static final class Sum {
    final String unit;
    final Map<DecimalMark, BigDecimal> values = new EnumMap<>(DecimalMark.class);

    /** The values without perf's scaling. */
    final Map<DecimalMark, BigDecimal> unscaled = new EnumMap<>(DecimalMark.class);

    String lastValue = "";
    long missedRows;
    double percents;
    long rows;
    boolean supported;
    String spread = "";

    Sum(String unit) {
      this.unit = unit;
    }

    /** Adds to the share of the latest row. */
    void cover(double percent) {
      percents += percent;
      BigDecimal share = BigDecimal.valueOf(percent).movePointLeft(2);
      for (DecimalMark mark : DecimalMark.values()) {
        mark.read(lastValue)
            .ifPresent(value -> unscaled.merge(mark, value.multiply(share), BigDecimal::add));
      }
    }
  }

  /** Takes what follows "Performance counter stats for", or null if there was no such line. */
  Block(String file, @Nullable String heading) {
    this.file = file;
    headed = heading != null;
    Matcher form =
        Pattern.compile("(?s)(.*?)'(.*?)(?:'(?: \\((\\d{1,6}) runs\\))?:?)?")
            .matcher(Objects.toString(heading, ""));
    boolean named = form.matches();
    command = named ? form.group(1) + form.group(2) : "";
    meanOf = named && form.group(3) != null ? Integer.parseInt(form.group(3)) : 0;
    target = new Target(command);
  }

  boolean isHeaded() {
    return headed;
  }

  boolean isEmpty() {
    return first == null && (table == null || table.ratios().isEmpty());
  }

  boolean hasCounts() {
    return first != null;
  }

  /** Null unless it has the header of {@code --metric-only}. */
  @Nullable RatioTable table() {
    return table;
  }

  void setTable(RatioTable header) {
    table = header;
  }

  /** Whether it could be nothing but perf's. */
  boolean isCertain() {
    return headed || (first == null ? table != null : first.certain());
  }

  boolean hasElapsed() {
    return times[0] != Ending.UNKNOWN_TIME;
  }

  /** Without headings, a run ends where its first counter comes again, or the clock goes back. */
  boolean isFollowedBy(StatRow row) {
    if (first == null || headed || row.time().equals("summary")) {
      return false;
    }
    if (row.time().isEmpty() || time.isEmpty()) {
      return row.time().isEmpty() != time.isEmpty()
          || (row.event().equals(first.event()) && row.place().equals(first.place()));
    }
    return Decimals.value(row.time()) < Decimals.value(time);
  }

  void add(StatRow row, String line, long lineNumber) {
    if (row.time().equals("summary") || (row.time().isEmpty() && !time.isEmpty() && !headed)) {
      return; // The intervals have it all.
    }
    first = first == null ? row : first;
    if (!row.time().equals(time)) {
      seen.clear();
      target.endInterval();
      time = row.time();
    }
    target.add(row);
    ratios.add(line, row);
    lastLine = lineNumber;
    lacksShares |= row.percent().isEmpty() && line.chars().noneMatch(Character::isWhitespace);
    int turn = seen.merge(row.place() + " " + row.event(), 1, Integer::sum);
    Sum sum =
        sums.computeIfAbsent(
            row.event() + (turn > 1 ? "#" + turn : ""), name -> new Sum(row.unit()));
    checkLimits(lineNumber);
    sum.supported |= !row.value().equals(StatRow.NOT_SUPPORTED);
    latest = null;
    if (!row.value().startsWith("<")) {
      addValue(sum, row.value(), lineNumber);
      sum.lastValue = row.value();
      sum.cover(row.percent().isEmpty() ? 100 : Decimals.value(row.percent()));
      sum.rows++;
      sum.spread = row.spread();
      latest = row.percent().isEmpty() ? sum : null;
    } else if (row.value().equals(StatRow.NOT_COUNTED) && row.percent().matches("0[.,]0+")) {
      // Where the command merely slept, perf gives 100% or no share.
      sum.missedRows++;
    }
    Matcher comment = COMMENT_DECIMALS.matcher(line);
    DecimalMark.in(row.percent() + row.spread() + (comment.find() ? comment.group(1) : ""))
        .ifPresent(hinted::add);
  }

  private void checkLimits(long lineNumber) {
    if (sums.size() + ratios.size() > MAX_EVENTS || seen.size() > MAX_PLACES) {
      throw error(
          lineNumber,
          "a run has over " + MAX_EVENTS + " events, or " + MAX_PLACES + " lines for one interval",
          "keep only the lines that you need");
    }
  }

  /** Whether a line comes directly after one of this run's. */
  boolean reaches(long lineNumber) {
    return headed || lineNumber == lastLine + 1;
  }

  /** Takes a line that is no count, and may hold one of perf's ratios. */
  void addRatio(String line, long lineNumber) {
    if (reaches(lineNumber) && ratios.add(line, null)) {
      lastLine = lineNumber;
      checkLimits(lineNumber);
    }
  }

  /** Takes the number of a line that seems to be a count, but cannot be read. */
  void addUnread(long lineNumber) {
    firstUnread = unread++ == 0 ? lineNumber : firstUnread;
    lastLine = lineNumber;
  }

  /** perf puts the share of an event that has two ratios after the second. */
  void amendPercent(String percent) {
    if (latest != null) {
      latest.cover(Decimals.value(percent) - 100);
      target.setShare(percent);
      latest = null;
    }
  }

  /** The shares that follow belong to a group of ratios, and to no counter above. */
  void endRow() {
    latest = null;
  }

  /** Takes 0 for elapsed time, 1 for user and 2 for system time. */
  void addTime(int which, String seconds) {
    times[which] = Math.round(Decimals.value(seconds) * 1e9);
    DecimalMark.in(seconds).ifPresent(hinted::add);
  }

  void markCutShort() {
    cutShort = true;
  }

  private void addValue(Sum sum, String text, long lineNumber) {
    Set<BigDecimal> readings = new TreeSet<>();
    for (DecimalMark mark : DecimalMark.values()) {
      Optional<BigDecimal> value = mark.read(text);
      value.ifPresent(readings::add);
      value.ifPresentOrElse(
          read -> sum.values.merge(mark, read, BigDecimal::add), () -> possible.remove(mark));
    }
    if (possible.isEmpty()) {
      throw error(
          lineNumber,
          readings.isEmpty()
              ? text + " is no number in any locale"
              : text + " is written in another locale than the numbers above it",
          "paste perf's lines unchanged");
    }
    if (readings.size() > 1 && doubtful.isEmpty()) {
      doubtful = text + ", on line " + lineNumber + ",";
    }
  }

  /** The mark that this run's own lines prove. */
  Optional<DecimalMark> mark() {
    Set<DecimalMark> left = possible.size() == 1 ? possible : hinted;
    return left.size() == 1 ? left.stream().findFirst() : Optional.empty();
  }

  /** Takes the mark on which the file's other runs agree. */
  CountedRun settle(Optional<DecimalMark> elsewhere) {
    Optional<DecimalMark> settled = mark().or(() -> elsewhere);
    if (settled.isEmpty() && !doubtful.isEmpty()) {
      throw new UserError(
          "cannot read the numbers in " + file,
          doubtful
              + " is thousands in one locale and a fraction in another, and nothing else in the"
              + " file tells which",
          "include perf's line 'seconds time elapsed', or run it with LC_ALL=C");
    }
    target.endInterval();
    List<Count> counts = new ArrayList<>();
    sums.forEach((event, sum) -> counts.add(count(event, sum, settled.orElse(DecimalMark.POINT))));
    long wall = times[0];
    for (Count count : counts) {
      wall =
          wall < 0 && count.event().equals("duration_time") && count.share() > 0
              ? count.value()
              : wall;
    }
    // perf prints 0 for both where it did not wait for the command, as with -I.
    boolean timed = times[1] != 0 || times[2] != 0;
    return new CountedRun(
        command,
        target.isEveryCpu(),
        counts,
        first == null && table != null ? table.ratios() : ratios.known(),
        new Ending(
            Ending.STATUS_NOT_GIVEN,
            0,
            wall,
            timed ? times[1] : Ending.UNKNOWN_TIME,
            timed ? times[2] : Ending.UNKNOWN_TIME),
        diagnostics());
  }

  private Count count(String event, Sum sum, DecimalMark mark) {
    BigDecimal value = sum.values.getOrDefault(mark, BigDecimal.ZERO);
    long rows = sum.rows + sum.missedRows;
    if (rows > 1 && sum.percents > 0 && movesBetweenKinds(event)) {
      // Each row is scaled by its own share; CoreKinds needs the sum scaled by the whole run's.
      value =
          sum.unscaled
              .getOrDefault(mark, BigDecimal.ZERO)
              .multiply(BigDecimal.valueOf(100.0 * (double) rows / sum.percents))
              .setScale(value.scale(), RoundingMode.HALF_EVEN);
    }
    boolean clock = EventName.parse(event).bare().matches("(?:task|cpu)-clock.*");
    // Without a unit, old versions print a clock in milliseconds, and new ones in nanoseconds.
    String unit = sum.unit.isEmpty() && clock ? (value.scale() > 0 ? "msec" : "ns") : sum.unit;
    int power =
        List.of("ns", "us", "ms", "se")
            .indexOf(unit.substring(0, Math.min(2, unit.length())).toLowerCase(Locale.ROOT));
    if (unit.isEmpty() && value.stripTrailingZeros().scale() > 0 && value.scale() == 3) {
      throw new UserError(
          "cannot read the numbers in " + file,
          "the other lines make the count of " + event + " a fraction, " + value,
          "paste perf's lines unchanged");
    }
    boolean thousandths = power < 0 && !unit.isEmpty();
    value = value.movePointRight(thousandths ? 3 : 3 * Math.max(0, power));
    if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new UserError(
          file + " is damaged",
          "the count of " + event + " passes 63 bits",
          "paste perf's lines unchanged");
    }
    double share =
        sum.rows == 0
            ? 0
            : Math.max(Count.LEAST_SHARE, Math.min(1, sum.percents / (double) rows / 100));
    return new Count(
        event,
        value.setScale(0, RoundingMode.HALF_EVEN).longValueExact(),
        share,
        sum.supported,
        power >= 0,
        thousandths ? "thousandths of " + unit : "");
  }

  private boolean movesBetweenKinds(String event) {
    return !target.isEveryCpu() && EventName.parse(event.replaceFirst("#\\d+$", "")).isOnOneKind();
  }

  private List<Diagnostic> diagnostics() {
    List<Diagnostic> found = new ArrayList<>();
    List<String> gapped = new ArrayList<>();
    sums.forEach(
        (event, sum) -> {
          if (sum.rows > 0 && sum.missedRows > 0 && !movesBetweenKinds(event)) {
            gapped.add(event);
          }
        });
    if (!gapped.isEmpty()) {
      found.add(
          Diagnostic.partial(
              Names.some(gapped, 8)
                  + " got no counter on some of perf's lines, which the sum lacks: it is too low,"
                  + " and its ratios are off. Count fewer events, or in longer intervals."));
    }
    if (cutShort || (headed && !hasElapsed())) {
      found.add(
          Diagnostic.partial(
              "perf's output stops before its last line, so events, or the share of time that one"
                  + " was counted, may be missing."));
    }
    if (unread > 0) {
      found.add(
          Diagnostic.partial(
              "Line "
                  + firstUnread
                  + (unread > 1 ? ", like " + (unread - 1) + " more," : "")
                  + " looks like one of perf's counts, but cannot be read and is left out."));
    }
    if (first == null && table != null) {
      found.addAll(table.diagnostics());
    }
    target.caveat().ifPresent(found::add);
    ratios.leftOut().ifPresent(found::add);
    if (lacksShares) {
      found.add(
          Diagnostic.warning(
              "This old form of perf stat -x does not say whether events took turns on the"
                  + " counters, so the counts may be perf's estimates."));
    }
    List<String> spreads = new ArrayList<>();
    sums.forEach(
        (event, sum) -> {
          if (!sum.spread.isEmpty()) {
            spreads.add(event + " " + sum.spread.replace(',', '.') + "%");
          }
        });
    if (meanOf > 1 || !spreads.isEmpty()) {
      found.add(
          Diagnostic.note(
              "These are perf's means of "
                  + (meanOf > 1 ? meanOf : "several")
                  + " runs"
                  + (spreads.isEmpty() ? "" : ", with standard errors of " + Names.some(spreads, 8))
                  + ". It does not print the runs, so compare takes them for one; gather separate"
                  + " runs with perf stat --append -o FILE."));
    }
    if (first != null && !(first.time() + first.place()).isEmpty()) {
      found.add(
          Diagnostic.note(
              "perf's lines for each "
                  + (first.place().isEmpty()
                      ? "interval"
                      : first.time().isEmpty()
                          ? "processor or thread"
                          : "interval and processor or thread")
                  + " are added up."));
    }
    return found;
  }

  private UserError error(long lineNumber, String observed, String remedy) {
    return new UserError("cannot read " + file + " at line " + lineNumber, observed, remedy);
  }
}
