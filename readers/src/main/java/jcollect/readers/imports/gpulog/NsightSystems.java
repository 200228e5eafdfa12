package jcollect.readers.imports.gpulog;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Names;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.table.Numerals;
import org.jspecify.annotations.Nullable;

/**
 * Finds the runs and tables in what {@code nsys stats} printed. Several of its reports tell of the
 * same kernels and transfers, and of those the one that tells most is kept.
 */
final class NsightSystems {
  static final String FORMAT = "Nsight Systems";

  private static final int LONGEST_TITLE = 100;
  private static final Pattern SOURCE =
      Pattern.compile("(?:Processing \\[|Using |Generating SQLite file )(.+?\\.sqlite)\\b.*");
  private static final Pattern TITLE =
      Pattern.compile(
          "(?:\\*\\* *|\\[\\d+/\\d+\\] Executing ')?([\\w"
              + " ./()+-]*?(?:Summary|Statistics|Trace|sum|trace))(?:' stats report|[\\w"
              + " ()/+-]*:?)");

  private final LogReader log;
  private final boolean tagged;
  private final Numerals numerals = new Numerals();

  /** For each kind of row, how much the table that gave it tells. */
  private final Map<SpanSite.Kind, Integer> details = new EnumMap<>(SpanSite.Kind.class);

  private final Map<SpanSite, SpanTotal> sizes = new LinkedHashMap<>();
  private final Set<String> unread = new LinkedHashSet<>();
  private @Nullable LoggedRun run;
  private @Nullable LoggedProcess process;
  private @Nullable SystemsTable table;
  private String source = "";
  private String title = "";
  private long headerLine;
  private int otherLines;

  /** Takes whether its lines are labelled with a rank. */
  NsightSystems(LogReader log, boolean tagged) {
    this.log = log;
    this.tagged = tagged;
  }

  /** Returns whether the line belongs to the table that is being read. */
  boolean takeRow(String text) {
    if (table == null) {
      return false;
    }
    boolean cut = log.isCutHere() && ")]\"".indexOf(text.charAt(text.length() - 1)) < 0;
    if (table.take(text)) {
      otherLines = 0;
      if (cut && table.columns.isTrace()) {
        table.diagnostics.add(Diagnostic.partial("The trace stops within its last line."));
      }
      return true;
    }
    if (table.columns.takeRule(text)) {
      return true;
    }
    if (otherLines == 0 && seemsRow(text) && table.diagnostics.isEmpty()) {
      table.diagnostics.add(
          Diagnostic.partial(
              "Line " + log.number() + " is left out: it is a row that is cut short or damaged."));
    } else if (otherLines == 0 && table.columns.isTrace() && text.startsWith("...")) {
      table.diagnostics.add(
          Diagnostic.partial("The trace is abridged at line " + log.number() + "."));
    }
    // A program's or another rank's line may stand between rows.
    if (++otherLines > 1 && !seemsRow(text)) {
      endTable();
    }
    return false;
  }

  private boolean seemsRow(String text) {
    return text.matches(log.isCutHere() ? "[|\" ]*\\d.*" : "[|\" ]*\\d[\\d.,%]*+[\\s\",;|]++\\d.*");
  }

  /** Returns whether a notable line is ours. Takes the line above it too. */
  boolean take(String text, String above) {
    Matcher named = text.contains(".sqlite") ? SOURCE.matcher(text) : null;
    if (named != null && named.matches()) {
      if (!source.isEmpty() && !source.equals(named.group(1))) {
        finish();
      }
      source = named.group(1);
      return true;
    }
    if (text.startsWith("Generating ") && text.contains(".qdstrm")) {
      finish();
      return true;
    }
    SystemsColumns columns = SystemsColumns.of(text);
    if (columns == null) {
      return false;
    }
    endTable();
    Matcher heading = TITLE.matcher(above.length() > LONGEST_TITLE ? "" : above);
    title = heading.matches() ? heading.group(1) : "";
    headerLine = log.number();
    otherLines = 0;
    if (columns.isReadable()) {
      table = new SystemsTable(log, columns, numerals, above);
    } else {
      leaveUnread();
    }
    return true;
  }

  private void leaveUnread() {
    if (unread.size() < 10) {
      unread.add(title.isEmpty() ? "the table at line " + headerLine : title);
    }
  }

  private void endTable() {
    SystemsTable ended = table;
    table = null;
    if (ended == null) {
      return;
    }
    ended.end();
    Collection<SpanTotal> rows = ended.rows.totals.values();
    if (rows.isEmpty() && !ended.isEmpty()) {
      leaveUnread();
      return;
    }
    if (rows.isEmpty()) {
      if (process != null || !ended.diagnostics.isEmpty()) {
        enter("empty at " + headerLine)
            .say(
                Diagnostic.partial(
                    "The table at line " + headerLine + " has no rows that can be read."));
      }
      return;
    }
    LoggedRun own = enter(ended.columns.signature() + rows.iterator().next().site().kind());
    ended.diagnostics.forEach(own::say);
    if (ended.columns.isOfSizes()) {
      sizes.putAll(ended.rows.totals);
    } else {
      keep(ended, requireNonNull(process));
    }
    if (rows.stream().map(row -> row.site().name()).anyMatch(name -> name.endsWith("\u2026"))) {
      own.say(
          Diagnostic.note(
              "nsys has cut long names short, and kernels that begin alike are added up. nsys stats"
                  + " --format csv prints them whole."));
    }
  }

  /** A process has each report once, so a second is another run's. */
  private LoggedRun enter(String report) {
    if (process != null && process.sections.contains(report)) {
      endRun();
    }
    if (run == null || process == null) {
      LoggedRun latest = log.latestRun(FORMAT);
      run = tagged && latest != null && latest != run ? latest : log.newRun(FORMAT, headerLine);
      process = log.addProcess(run, Context.UNKNOWN_ID);
    }
    process.sections.add(report);
    return run;
  }

  private void keep(SystemsTable ended, LoggedProcess to) {
    // A trace is taken for whole only where no summary can stand in for it.
    int detail =
        ended.columns.isTrace()
            ? (ended.diagnostics.isEmpty() ? 3 : 0)
            : ended.columns.has(SystemsColumns.Field.GRID) ? 2 : 1;
    Set<SpanSite.Kind> better = EnumSet.noneOf(SpanSite.Kind.class);
    ended.rows.totals.keySet().forEach(site -> better.add(site.kind()));
    better.removeIf(kind -> details.getOrDefault(kind, -1) >= detail);
    better.forEach(kind -> details.put(kind, detail));
    to.totals.keySet().removeIf(site -> better.contains(site.kind()));
    to.timeline.removeIf(each -> better.contains(each.site().kind()));
    ended.rows.totals.values().stream()
        .filter(row -> better.contains(row.site().kind()))
        .forEach(row -> to.totals.put(row.site(), row));
    ended.rows.timeline.stream()
        .filter(each -> better.contains(each.site().kind()))
        .forEach(to.timeline::add);
  }

  private void endRun() {
    if (process != null && run != null) {
      LoggedProcess to = process;
      if (!to.isTraced()) {
        sizes.forEach(
            (site, size) ->
                to.totals.merge(
                    site,
                    size,
                    (timed, sized) ->
                        timed.count() == sized.count()
                            ? timed.with(Amount.BYTES, sized.get(Amount.BYTES))
                            : timed));
      }
      if (to.totals.values().stream().anyMatch(row -> row.get(Amount.BYTES) > 0)) {
        run.say(
            Diagnostic.note(
                "Bytes are as nsys rounded them, usually to 1,000, so the bandwidth of small"
                    + " transfers is rough."));
      }
      if (!unread.isEmpty()) {
        run.say(Diagnostic.note("Not read: " + Names.some(unread, 5) + "."));
      }
      unread.clear();
    }
    process = null;
    details.clear();
    sizes.clear();
  }

  void finish() {
    endTable();
    endRun();
    unread.clear();
    source = "";
  }
}
