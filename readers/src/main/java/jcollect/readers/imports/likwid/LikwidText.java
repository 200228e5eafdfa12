package jcollect.readers.imports.likwid;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.text.TextLines;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Numerals;
import jcollect.readers.remarks.LogLines;
import org.jspecify.annotations.Nullable;

/** Finds LIKWID's runs, groups, regions and tables in a text, among whatever else it holds. */
final class LikwidText {
  private static final int MAX_GROUPS = 100_000;
  private static final long MAX_NUMBERS = 12_000_000;

  /** What a row costs beside its numbers, in numbers. */
  private static final int ROW_COST = 20;

  private static final int MAX_ROWS_OF_A_TABLE = 400;
  private static final int LONGEST_TITLE = 500;
  private static final int MOST_HEADERS = 32;
  private static final Pattern TITLE =
      Pattern.compile(
          "(?:Region:? (?<region>.+?)(?:, |$))?(?:Group:? (?<number>\\d{1,4})(?:: (?<name>.*))?)?");
  private static final Pattern CSV_GROUP = Pattern.compile("(?i)Group (\\d{1,4}) .*");
  private static final Pattern CSV_REGION = Pattern.compile("(?i)^Region ");
  private static final Pattern CSV_ROWS = Pattern.compile("\\d{1,6}");
  private static final String PADDING = " \t\",;";

  final List<Diagnostic> diagnostics = new ArrayList<>();

  private final String file;
  private final TextLines lines;
  private final Numerals numerals = new Numerals();
  private final List<Group> groups = new ArrayList<>();

  /** Those of the present run, by their numbers. */
  private final Map<String, Group> ofRun = new HashMap<>();

  private final Map<String, Table> headers = new HashMap<>();
  private String processor = "";
  private String processorType = "";

  /** What the titles above the next table have said. */
  private String regionName = "";

  private String groupNumber = "1";
  private String groupName = "";
  private String groupKey = "";
  private boolean titled;

  /** The lines since a run's opening ones, while no title has followed them; else -1. */
  private int sinceOpening = -1;

  private @Nullable Table table;
  private @Nullable Group group;

  /** Null while a table is only checked, as one of sums is beside that of the threads. */
  private @Nullable Region region;

  /** How many rows a title in CSV has announced; else -1. */
  private int rowsDue = -1;

  private long numbers;

  LikwidText(Input input) throws IOException {
    file = input.name();
    lines = input.lines();
    LogLines log = new LogLines(lines);
    for (String line = log.next(); line != null; line = log.next()) {
      if (!line.isEmpty() && (table == null || !takeRow(table, line))) {
        takeOther(line);
      }
    }
    if (table != null && table.isFramed()) {
      say("The text stops within a table: it is cut short.");
    }
    endTable();
    lines.cut().ifPresent(diagnostics::add);
    groups.forEach(each -> each.regions.values().removeIf(Region::isEmpty));
    groups.removeIf(each -> each.regions.isEmpty());
  }

  List<Group> groups() {
    return groups;
  }

  private boolean takeRow(Table open, String line) {
    if (open.isFramed()
        && (line.startsWith("+") || line.startsWith("|-") || line.startsWith("|:"))) {
      if (open.rows() > 0) {
        endTable();
      }
      return true;
    }
    // In CSV, the last number may be half of one.
    boolean cut = lines.wasUnended() && !open.isFramed() && open.rows() + 1 != rowsDue;
    if (!open.isFramed()
        && (isCsvTitle(line) || (open.rows() == rowsDue && open.kind != Table.Kind.INFO))) {
      endTable();
      return false;
    }
    if (!cut && !startsTable(line) && open.take(line, region)) {
      numbers += region == null ? 0 : open.threads.size() + ROW_COST + line.length() / 1000;
      if (numbers > MAX_NUMBERS || open.rows() > MAX_ROWS_OF_A_TABLE) {
        throw tooLarge("12,000,000 numbers, or " + MAX_ROWS_OF_A_TABLE + " rows in a table");
      }
      if (open.isRounded() && group != null) {
        group.say(
            Diagnostic.note("Counts that have an exponent in the file are as rounded as there."));
      }
      return true;
    }
    if (open.isFramed() && !startsTable(line)) {
      if (line.startsWith("|") || open.rows() > 0) {
        say("Line " + lines.number() + " is left out: it is in a table, and is no whole row.");
      }
      if (line.startsWith("|")) {
        return true;
      }
    } else if (!open.isFramed() && open.rows() < rowsDue && !startsTable(line)) {
      return true; // The count of rows will tell.
    }
    endTable();
    return false;
  }

  private void endTable() {
    if (table != null && table.kind != Table.Kind.INFO) {
      if (table.rows() < rowsDue || table.rows() == 0) {
        say(
            "The table before line "
                + (lines.number() + 1)
                + " lacks rows: it is cut short or damaged.");
      }
      rowsDue = -1;
    }
    table = null;
  }

  private void say(String partial) {
    if (group != null) {
      group.say(Diagnostic.partial(partial));
    }
  }

  /** Whether the line's first cell is that of a header. */
  private static boolean startsTable(String line) {
    int at = 0;
    while (at < line.length() && "|\" ".indexOf(line.charAt(at)) >= 0) {
      at++;
    }
    return isCell(line, at, "Event")
        || isCell(line, at, "Metric")
        || isCell(line, at, "Region Info");
  }

  private static boolean isCsvTitle(String line) {
    int at = line.startsWith("\"") ? 1 : 0;
    return isCell(line, at, "TABLE") || isCell(line, at, "STRUCT");
  }

  private static boolean isCell(String line, int at, String word) {
    if (!line.regionMatches(true, at, word, 0, word.length())) {
      return false;
    }
    int end = at + word.length();
    while (end < line.length() && (line.charAt(end) == ' ' || line.charAt(end) == '"')) {
      end++;
    }
    return end < line.length() && "|,;\t".indexOf(line.charAt(end)) >= 0;
  }

  private void takeOther(String line) {
    char first = line.charAt(0);
    if (first >= 'A' || first == '"') {
      if (startsTable(line)) {
        Table header = headers.get(line);
        if (header == null) {
          if (headers.size() == MOST_HEADERS) {
            headers.clear();
          }
          header = Table.of(line, numerals);
          numbers += header == null ? 0 : 8L * header.threads.size();
        }
        if (header != null) {
          headers.put(line, header);
          begin(header.again());
        }
        return;
      } else if (isCsvTitle(line)) {
        takeCsvTitle(Cells.names(line, Cells.delimiterOf(line)));
        return;
      } else if (line.startsWith("CPU ", first == '"' ? 1 : 0) && takeProcessor(line)) {
        return;
      } else if ((line.startsWith("Region") || line.startsWith("Group")) && takeTitle(line)) {
        return;
      }
    }
    sinceOpening += sinceOpening >= 0 && sinceOpening < 2 && first != '+' ? 1 : 0;
  }

  private boolean takeProcessor(String line) {
    int colon = line.indexOf(':');
    if (colon < 0 || line.length() > LONGEST_TITLE) {
      return false;
    }
    int start = colon + 1;
    int end = line.length();
    while (start < end && PADDING.indexOf(line.charAt(start)) >= 0) {
      start++;
    }
    while (end > start && PADDING.indexOf(line.charAt(end - 1)) >= 0) {
      end--;
    }
    String value = line.substring(start, end);
    switch (line.substring(line.indexOf(' ') + 1, Math.max(colon, line.indexOf(' ') + 1))) {
      case "name" -> processor = value.contains("  ") ? value.replaceAll(" +", " ") : value;
      case "type" -> processorType = value;
      case "clock" -> sinceOpening = Math.max(sinceOpening, 0) > 1 ? sinceOpening : 0;
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean takeTitle(String line) {
    Matcher title = TITLE.matcher(line);
    if (line.length() > LONGEST_TITLE || !title.matches()) {
      return false;
    }
    String name = title.group("region");
    // Old versions and likwid-mpirun give the region and the group a line each.
    if (name != null && (title.group("number") != null || line.startsWith("Region: "))) {
      regionName = name;
    } else if (name != null) {
      return false;
    } else if (!titled && !line.startsWith("Group: ")) {
      regionName = "";
    }
    if (title.group("number") != null) {
      groupNumber = title.group("number");
      groupName = Objects.toString(title.group("name"), "");
    }
    titled = true;
    return true;
  }

  /** {@code TABLE,Region solve,Group 1 Raw,L2CACHE,5}, where the region may be missing. */
  private void takeCsvTitle(List<String> cells) {
    for (int at = 1; at + 2 < cells.size(); at++) {
      Matcher number = CSV_GROUP.matcher(cells.get(at));
      if (number.matches()) {
        regionName = CSV_REGION.matcher(String.join(",", cells.subList(1, at))).replaceFirst("");
        groupNumber = number.group(1);
        groupName = cells.get(at + 1);
        rowsDue =
            CSV_ROWS.matcher(cells.get(at + 2)).matches()
                ? Integer.parseInt(cells.get(at + 2))
                : -1;
        titled = true;
        return;
      }
    }
  }

  private void begin(Table header) {
    // A GPU's groups are numbered by themselves, and counted beside the processor's.
    boolean onGpu =
        header.isOfSums() ? groupKey.startsWith("gpu") : header.threads.get(0).startsWith("gpu");
    groupKey = (onGpu ? "gpu" : "") + groupNumber;
    Group own = ofRun.get(groupKey);
    Region earlier = own == null ? null : own.regions.get(regionName);
    // Under -o and in CSV the opening lines stand before every region, with no output after them.
    if (sinceOpening > 1
        || (own != null
            && (!own.name.equals(groupName) || own.hasMarkers() == regionName.isEmpty()))
        || (earlier != null && !follows(earlier, header))) {
      ofRun.clear();
      own = null;
    }
    if (own == null) {
      own = addGroup();
    }
    Region into = own.regions.computeIfAbsent(regionName, unseen -> new Region());
    into.tables.add(header.kind);
    into.threads = into.threads.isEmpty() ? header.threads : into.threads;

    boolean fits = into.threads.equals(header.threads);
    if (!fits && header.isOfSums() && into.events.isEmpty() && into.metrics.isEmpty()) {
      // Only the region's times were pasted for each thread.
      into.threads = header.threads;
      into.seconds = greatest(into.seconds);
      into.calls = greatest(into.calls);
      fits = true;
    }
    numbers += ROW_COST;
    if (numbers > MAX_NUMBERS) {
      throw tooLarge("12,000,000 numbers");
    }
    group = own;
    region = fits ? into : null;
    table = header;
    titled = false;
    sinceOpening = -1;
  }

  /** Whether a table is a further one of a region, whose own come in a fixed order. */
  private static boolean follows(Region region, Table header) {
    return region.tables.stream().allMatch(kind -> kind.compareTo(header.kind) < 0)
        && (header.isOfSums() || header.threads.equals(region.threads));
  }

  private static double[] greatest(double[] row) {
    return Arrays.stream(row).max().stream().toArray();
  }

  private Group addGroup() {
    if (groups.size() == MAX_GROUPS) {
      throw tooLarge("100,000 runs and groups");
    }
    Group added = new Group(groupName, lines.number());
    added.processor = processor;
    added.processorType = processorType;
    groups.add(added);
    ofRun.put(groupKey, added);
    if (!groupKey.startsWith("gpu") && !groupKey.equals("1") && ofRun.containsKey("1")) {
      Diagnostic turns =
          Diagnostic.warning(
              "The run's groups of events took turns, so these counts and times are only of this"
                  + " group's part of it.");
      added.say(turns);
      requireNonNull(ofRun.get("1")).say(turns);
    }
    return added;
  }

  private UserError tooLarge(String limit) {
    return new UserError(
        "cannot read " + file,
        "by line " + lines.number() + " it is over the limit of " + limit,
        "split it into several files");
  }
}
