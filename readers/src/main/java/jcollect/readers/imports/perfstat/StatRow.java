package jcollect.readers.imports.perfstat;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.readers.imports.meaning.EventName;
import jcollect.readers.imports.meaning.PerfNames;

/**
 * One counter's line, with its numbers still as text. What the line lacks is empty.
 *
 * @param time the end of its interval, under {@code -I}
 * @param place the processor, core, socket or thread, where they are not added up
 * @param nanos for how long it had a counter
 * @param percent how much of the time it had a counter
 * @param spread the standard error of the mean under {@code -r}, in percent
 * @param certain whether it could be nothing but perf's
 */
record StatRow(
    String time,
    String place,
    String value,
    String unit,
    String event,
    String nanos,
    String percent,
    String spread,
    boolean certain) {
  static final String NOT_COUNTED = "<not counted>";
  static final String NOT_SUPPORTED = "<not supported>";
  static final int MAX_LENGTH = 1000;
  static final String ABSENT = NOT_COUNTED + "|" + NOT_SUPPORTED;
  private static final String TIME = "\\d+[.,]\\d{9}";
  private static final String GROUP = "[SN]\\d+(?:-[A-Z]+\\d+)*";
  static final String UNITS =
      "[mun]?sec|[mun]s|[mu]?Joules|m?Watts|[KMG]i?B|[Bb]ytes|'?C|rpm|[MG]?Hz|[VAWJ]|M";

  /** An event may be named by its code, as 0x1234 or 4:0x2e, and a name may start with a digit. */
  static final String EVENT_START = "(?:[A-Za-z_]|\\d++(?::\\d|:?[A-Za-z_]))";

  private static final Pattern HUMAN =
      Pattern.compile(
          "(?:(?<time>"
              + TIME
              + ") +)?(?:(?<group>"
              + GROUP
              + ") +\\d+ +|(?<place>CPU\\d+|[^\\s\\d].{0,30}?-\\d+) +)?"
              + "(?<value>"
              + ABSENT
              + "|\\d{1,3}(?: \\d{3})+(?:[.,]\\d+)?|\\d[\\d.,'_]*+)(?<gap> +)(?:(?<unit>"
              + UNITS
              + ") +)?(?<event>"
              + EVENT_START
              + "\\S*+)(?: \\((?<oldUnit>msec)\\))?(?:"
              + " +(?<cgroup>[^\\s#(\\[]\\S*+))? *(?<rest>[#(\\[].*)?");
  private static final Pattern PERCENT =
      Pattern.compile("[(\\[](?:scaled from)? *(\\d+[.,]\\d+)%[)\\]]");
  private static final Pattern COUNT_START =
      Pattern.compile("(?:" + ABSENT + "|\\d[\\d.,']*+) {3,}[^\\s#(]");
  private static final Pattern SPREAD = Pattern.compile("\\( *\\+- *(\\d+[.,]\\d+)% *\\)");
  private static final Pattern JSON_FIELD =
      Pattern.compile("\"([a-z-]+)\" *: *(?:\"([^\"]*)\"|(\\d+(?:[.,]\\d+)?(?:[eE][-+]?\\d+)?))");
  private static final List<String> JSON_PLACES =
      List.of("cpu", "core", "die", "socket", "node", "cache", "cluster", "thread");
  private static final List<Pattern> SEPARATED =
      Stream.of(",", ";", "\t", "\\|", ":", " ").map(StatRow::separatedBy).toList();

  /** Early versions gave no times under {@code -x}, and the earliest no unit either. */
  private static final Pattern SHORT =
      Pattern.compile(
          "(?<value>"
              + ABSENT
              + "|\\d++(?:\\.\\d++)?)(?<mark>[,;])(?:(?<unit>|"
              + UNITS
              + ")\\k<mark>)?(?<event>"
              + EVENT_START
              + "[\\w.:/-]*+)"
              + "(?:\\k<mark>(?<spread>\\d++\\.\\d++)%)?");

  private static Pattern separatedBy(String mark) {
    return Pattern.compile(
        ("(?:(?<time>"
                + TIME
                + "|summary)~ *)?(?:(?<group>"
                + GROUP
                + ")~\\d+~|(?<place>CPU\\d+|[^\\s\\d][^~]{0,30}?-\\d+)~)?"
                + "(?<value>"
                + ABSENT
                + "|\\d+(?:[.,]\\d+)?)~(?<unit>[A-Za-z']*+)~"
                + "(?<event>[\\w.-]+/[^/]*/\\w*|"
                + EVENT_START
                + "(?:(?!~\\d)\\S)*?)"
                + "(?:(?:~(?<cgroup>[^~\\d][^~]*+|))??(?:~(?<spread>\\d+[.,]\\d+)%)?~(?<nanos>\\d+)~(?<percent>\\d+[.,]\\d\\d)(?:~.*)?)")
            .replace("~", mark));
  }

  /** Takes a line with plain spaces and none at its ends, and whether it is under a heading. */
  static Optional<StatRow> parse(String line, boolean headed) {
    if (line.isEmpty() || line.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    if (line.startsWith("{")) {
      return line.contains("counter-value") ? json(line) : Optional.empty();
    }
    byte[] bytes = line.getBytes(StandardCharsets.ISO_8859_1);
    for (Pattern separated : RowSigns.hasRunTime(bytes) ? SEPARATED : List.<Pattern>of()) {
      Matcher row = separated.matcher(line);
      // With an empty count, the time of an interval would pass for one.
      if (row.matches() && !row.group("value").matches(TIME)) {
        return Optional.of(
            of(
                row,
                text(row, "unit"),
                text(row, "nanos"),
                text(row, "percent"),
                text(row, "spread"),
                true));
      }
    }
    if (!RowSigns.startsWithCount(bytes)) {
      return line.indexOf(' ') < 0 ? shortForm(line) : Optional.empty();
    }
    Matcher row = HUMAN.matcher(line.replace('\t', ' ').replace(" raw 0x", " r"));
    if (!row.matches() || row.group("event").equals("seconds")) {
      return shortForm(line);
    }
    String rest = text(row, "rest");
    boolean aligned =
        row.group("gap").length() > 2
            || !text(row, "unit").isEmpty()
            || row.group("value").startsWith("<");
    boolean plausible =
        ((aligned || headed) && row.group("cgroup") == null)
            || rest.startsWith("#")
            || !first(PERCENT, rest).isEmpty()
            || (row.group("event").matches(".+[._:/-].+")
                && (aligned || row.group("cgroup") == null));
    StatRow found =
        of(
            row,
            text(row, "unit") + text(row, "oldUnit"),
            "",
            first(PERCENT, rest),
            first(SPREAD, rest),
            plausible && !text(row, "time").isEmpty());
    return Optional.of(found)
        .filter(each -> plausible || (each.isKnown() && row.group("cgroup") == null));
  }

  private static Optional<StatRow> shortForm(String line) {
    Matcher row = SHORT.matcher(line);
    if (!row.matches()) {
      return Optional.empty();
    }
    return Optional.of(
            new StatRow(
                "",
                "",
                row.group("value"),
                text(row, "unit"),
                row.group("event"),
                "",
                "",
                text(row, "spread"),
                false))
        .filter(
            found ->
                row.group("unit") != null
                    || found.isKnown()
                    || found.event().matches(".+[._:/].+"));
  }

  /** The share that a line without a count gives for the counter above it, or empty. */
  static String strayPercent(String line) {
    return line.startsWith("#") || line.startsWith("(") || PERCENT.matcher(line).matches()
        ? first(PERCENT, line)
        : "";
  }

  static String percentIn(String line) {
    return first(PERCENT, line);
  }

  /** Whether a line that is no row starts as one in the human form does. */
  static boolean seemsCount(String line) {
    return COUNT_START.matcher(line).lookingAt();
  }

  /** Whether it is one of the events that perf has everywhere. */
  boolean isKnown() {
    return PerfNames.codeOf(EventName.parse(event).bare()).isPresent();
  }

  private static StatRow of(
      Matcher row, String unit, String nanos, String percent, String spread, boolean certain) {
    return new StatRow(
        text(row, "time"),
        text(row, "group") + text(row, "place"),
        row.group("value"),
        unit,
        within(row.group("event"), text(row, "cgroup")),
        nanos,
        percent,
        spread,
        certain);
  }

  /** Not through a JSON library: in some locales perf writes its numbers with commas. */
  private static Optional<StatRow> json(String line) {
    Map<String, String> fields = new HashMap<>();
    for (Matcher field = JSON_FIELD.matcher(line); field.find(); ) {
      fields.put(field.group(1), field.group(2) == null ? field.group(3) : field.group(2).strip());
    }
    UnaryOperator<String> get = key -> fields.getOrDefault(key, "");
    if (!get.apply("counter-value").matches(ABSENT + "|\\d+(?:[.,]\\d+)?")
        || get.apply("event").isEmpty()
        || !get.apply("pcnt-running").matches("\\d+(?:[.,]\\d+)?(?:[eE][-+]?\\d\\d?)?")
        || !get.apply("interval").matches("|summary|\\d+(?:[.,]\\d+)?")
        || !line.matches(".*[},\"]")) {
      return Optional.empty();
    }
    return Optional.of(
        new StatRow(
            get.apply("interval"),
            JSON_PLACES.stream().map(get).collect(Collectors.joining()),
            // Every value has six decimals here, so they do not show that a clock is in
            // milliseconds.
            get.apply("counter-value").replaceFirst("[.,]0+$", ""),
            get.apply("unit"),
            within(get.apply("event"), get.apply("cgroup")),
            get.apply("event-runtime").replaceFirst("(?s)\\D.*", ""),
            get.apply("pcnt-running"),
            get.apply("variance"),
            true));
  }

  private static String within(String event, String cgroup) {
    return cgroup.isEmpty() ? event : event + " in " + cgroup;
  }

  private static String first(Pattern pattern, String text) {
    Matcher found = pattern.matcher(text);
    return found.find() ? found.group(1) : "";
  }

  private static String text(Matcher row, String group) {
    return Objects.toString(row.group(group), "");
  }
}
