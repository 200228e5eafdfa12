package jcollect.analysis.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.bounds.Meter;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;

/** {@code jprof reuse}: each hot loop's working set, and its misses in caches of other sizes. */
public final class ReuseReport {
  private static final int ROWS = 10;
  private static final int MOST_SIZES = 64;
  private static final int USUAL_SIZES = 7;
  private static final long LARGEST_ON_CURVES = 1L << 29;
  private static final String TITLE = "Misses by the size of the cache (simulated, estimated)";
  private static final int FEWEST_SAMPLES = 30;
  private static final double LEAST_SHARE = 0.005;
  private static final Pattern SIZE =
      Pattern.compile("(?:\\w+=)?(\\d{1,9}(?:\\.\\d{1,6})?)([KMG]?)(?:I?B)?(?::\\d+)?");

  private final ProfileReport report;
  private final CacheLevel first;
  private final List<Long> sizes;
  private final List<Entry> entries = new ArrayList<>();

  /** With no loop, the sum of them all. */
  private record Entry(Optional<HotLoop> loop, Curve curve) {
    Frame frame() {
      return loop.map(own -> own.frame).orElse(Frame.named("(all)", ""));
    }
  }

  /** Takes the text of {@code -cache}, or empty for sizes that grow fourfold. */
  public ReuseReport(ProfileReport report, String asked) {
    this.report = report;
    if (Level.all(report.data()).isEmpty()) {
      throw new UserError(
          "cannot show reuse distances",
          "only a run that was simulated with -arrays has them",
          "record it with: " + new Commands(report.data()).explaining("jprof.out"));
    }
    first = report.data().profile().run().simulatedCaches().get(0);
    sizes =
        asked.isEmpty()
            ? IntStream.range(0, USUAL_SIZES).mapToObj(i -> first.bytes() << (2 * i)).toList()
            : parse(asked);
    List<HotLoop> loops = new HotLoops(report, new Meter(report), false).all();
    long lines = first.bytes() / first.lineBytes();
    Curve whole = new Curve(loops.stream().flatMap(loop -> loop.walks.stream()).toList());
    int top = report.view().top().orElse(ROWS);
    entries.add(new Entry(Optional.empty(), whole));
    loops.stream()
        .map(loop -> new Entry(Optional.of(loop), new Curve(loop.walks)))
        .filter(
            entry ->
                entry.curve().samples() >= FEWEST_SAMPLES
                    && (top == 0
                        || (double) entry.curve().misses(lines)
                            >= LEAST_SHARE * (double) whole.misses(lines)))
        .sorted(Comparator.comparingLong(entry -> -entry.curve().misses(lines)))
        .limit(top == 0 ? Integer.MAX_VALUE : top)
        .forEach(entries::add);
  }

  private List<Long> parse(String list) {
    Set<Long> parsed = new TreeSet<>();
    for (String part : list.split(",", -1)) {
      Matcher size = SIZE.matcher(Names.key(part).strip());
      if (!size.matches() || parsed.size() == MOST_SIZES) {
        throw new UserError(
            "cannot use -cache " + list,
            size.matches()
                ? "it has over " + MOST_SIZES + " sizes"
                : "'" + part + "' is not a size",
            "write, say: -cache 48K,1.25M,105M");
      }
      long bytes =
          (long)
              (Double.parseDouble(size.group(1))
                  * Math.pow(1024, size.group(2).isEmpty() ? 0 : "KMG".indexOf(size.group(2)) + 1));
      if (bytes < first.bytes()) {
        throw new UserError(
            "cannot predict a cache of " + Numbers.bytes(bytes),
            "the curve starts at the simulated " + first.spelling(),
            "record again with a smaller first level, as in -cache L1D=8K:8");
      }
      parsed.add(bytes);
    }
    return List.copyOf(parsed);
  }

  public Report full() {
    return report.briefly(
        () -> List.of(forPeople()),
        this::forPrograms,
        List.of(
            Diagnostic.note(
                "Misses are estimated from one line in 16, for a fully associative cache of"
                    + " each size that every thread has to itself. Conflicts come on top, and"
                    + " threads that share a cache each have only a part of it. At the working"
                    + " set, nine tenths of the misses that any cache could remove are gone; a"
                    + " loop without one fits "
                    + first.name()
                    + " or uses nothing twice.")));
  }

  private Table forPeople() {
    TableBuilder<Entry> table = new TableBuilder<>(true);
    table
        .about(entry -> Referent.at(entry.frame()))
        .key("loop", entry -> entry.loop().map(HotLoop::where).orElse("(all)"));
    table.figure(
        "working set",
        entry ->
            workingSet(entry)
                .map(bytes -> Cell.of(Numbers.bytes(bytes), (double) bytes))
                .orElse(Cell.MISSING));
    for (long size : sizes) {
      table.figure(
          Numbers.bytes(size),
          entry -> {
            double misses = misses(entry, size);
            return Double.isNaN(misses)
                ? Cell.MISSING
                : Cell.of(Numbers.amount(misses, "", true), misses);
          });
    }
    return table.build(
        TITLE, entries, 0, isKnown(entries.get(0)) ? "" : "The run is too short to judge.");
  }

  /**
   * For drawing: a column for each loop, and two rows to each doubling of the first level's size.
   */
  public Table curves(List<String> footnotes) {
    TableBuilder<Long> table = new TableBuilder<>(true);
    table.add("size of the cache", Column.Role.KEY, Cell.Whole::new);
    for (Entry entry : entries) {
      Frame at = entry.frame();
      table.count(
          at.routine() + (at.line() == 0 ? "" : ":" + at.line()), size -> misses(entry, size));
    }
    long least = first.bytes();
    List<Long> rows =
        Stream.iterate(least, size -> size == least || size <= LARGEST_ON_CURVES, size -> 2 * size)
            .flatMap(size -> Stream.of(size, size + size / 2))
            .toList();
    return table.build(TITLE, rows, footnotes);
  }

  private Table forPrograms() {
    record Point(Entry entry, long size) {}
    List<Point> rows = new ArrayList<>();
    entries.forEach(entry -> sizes.forEach(size -> rows.add(new Point(entry, size))));
    return new TableBuilder<Point>(false)
        .place(row -> row.entry.frame())
        .figure(
            "working_set",
            row -> workingSet(row.entry).<Cell>map(Cell.Whole::new).orElse(Cell.MISSING))
        .count("cache_bytes", row -> (double) row.size)
        .count("misses", row -> misses(row.entry, row.size))
        .count("samples", row -> (double) row.entry.curve().samples())
        .detail("basis", row -> "simulated, estimated")
        .build("", rows, 0);
  }

  private double misses(Entry entry, long cacheBytes) {
    return isKnown(entry)
        ? (double) entry.curve().misses(cacheBytes / first.lineBytes())
        : Double.NaN;
  }

  private static boolean isKnown(Entry entry) {
    return entry.curve().samples() >= FEWEST_SAMPLES;
  }

  private Optional<Long> workingSet(Entry entry) {
    return entry.curve().workingSet().stream()
        .mapToObj(lines -> lines * first.lineBytes())
        .findFirst();
  }
}
