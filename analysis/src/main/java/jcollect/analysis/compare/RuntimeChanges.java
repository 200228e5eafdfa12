package jcollect.analysis.compare;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.match.Rename;
import jcollect.analysis.parallel.RuntimeNotes;
import jcollect.analysis.parallel.Timings;
import jcollect.analysis.query.Routines;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.JsonForm;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Positions;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Judge;
import jcollect.analysis.verdict.Measured;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SpanSite;
import org.jspecify.annotations.Nullable;

/** Before and after for OpenMP's regions or MPI's calls, whose times are measured exactly. */
public final class RuntimeChanges {
  private static final Set<String> COUNTS = Set.of("instances", "calls", "bytes");
  private static final int BRIEF_ROWS = 5;
  private static final int ROWS = 20;

  private final List<Side> sides;
  private final CompareView asked;
  private final boolean regions;
  private final boolean byRank;
  private final List<SpanQuery> spans;
  private final List<Pair> pairs;
  private final Map<String, List<Change>> changes = new LinkedHashMap<>();

  /** One side may lack it, and then has zeros. */
  private record Pair(@Nullable Timings before, @Nullable Timings after) {
    Timings any() {
      return requireNonNull(after == null ? before : after);
    }
  }

  /** Compares regions, or else calls. Throws if a side has none. */
  public RuntimeChanges(List<Side> sides, CompareView asked, boolean regions, boolean byRank) {
    this.sides = sides;
    this.asked = asked;
    this.regions = regions;
    this.byRank = byRank;
    spans =
        sides.stream().map(side -> new SpanQuery(side.data(), asked.view().inlining())).toList();
    for (int i = 0; i < 2; i++) {
      RuntimeNotes.require(
          spans.get(i), kind(regions), regions ? "-openmp" : "-mpi", sides.get(i).name());
    }
    List<Pair> all = pair(timings(0), timings(1));
    pairs =
        regions
            ? Routines.keep(
                asked.view().routine(), sides.get(0).data(), all, pair -> pair.any().frame())
            : all;
    pairs.stream()
        .flatMap(pair -> pair.any().byMeasure().keySet().stream())
        .distinct()
        .forEach(measure -> changes.put(measure, judge(measure)));
  }

  private static SpanSite.Kind kind(boolean regions) {
    return regions ? SpanSite.Kind.TEAM : SpanSite.Kind.CALL;
  }

  /** The few rows that changed most, of whichever both sides have times for. */
  static List<Table> inBrief(List<Side> sides, CompareView asked) {
    return Stream.of(true, false)
        .filter(
            regions ->
                sides.stream().allMatch(side -> SpanQuery.hasTimed(side.data(), kind(regions))))
        .map(regions -> new RuntimeChanges(sides, asked, regions, false))
        .map(found -> found.forPeople(found.lead(), BRIEF_ROWS))
        .toList();
  }

  private List<Timings> timings(int side) {
    return regions
        ? Timings.ofRegions(spans.get(side), byRank)
        : Timings.ofCalls(spans.get(side), byRank);
  }

  /**
   * Lines move, so a routine's regions are paired in order; by their text, if their number changed.
   */
  private List<Pair> pair(List<Timings> before, List<Timings> after) {
    Map<List<Object>, List<List<Timings>>> groups = new LinkedHashMap<>();
    for (int side = 0; side < 2; side++) {
      for (Timings each : side == 0 ? before : after) {
        groups
            .computeIfAbsent(
                List.of(renamed(each.name()), each.rank()),
                key -> List.of(new ArrayList<>(), new ArrayList<>()))
            .get(side)
            .add(each);
      }
    }
    List<Pair> paired = new ArrayList<>();
    for (List<List<Timings>> group : groups.values()) {
      group.forEach(
          side ->
              side.sort(
                  Comparator.comparingInt((Timings each) -> each.frame().line())
                      .thenComparing(each -> each.frame().fullName())));
      List<Timings> left = new ArrayList<>(group.get(1));
      boolean inOrder = group.get(0).size() == left.size();
      for (Timings old : group.get(0)) {
        String text = text(0, old);
        Timings match =
            left.stream()
                .filter(each -> inOrder || text(1, each).equals(text))
                .findFirst()
                .orElse(null);
        left.remove(match);
        paired.add(new Pair(old, match));
      }
      left.forEach(added -> paired.add(new Pair(null, added)));
    }
    return paired;
  }

  private String renamed(String name) {
    return asked.renames().stream()
        .filter(rename -> rename.from().equalsIgnoreCase(name))
        .map(Rename::to)
        .findFirst()
        .orElse(name);
  }

  /** A directive and the two lines after it; without source, the line's number. */
  private String text(int side, Timings region) {
    SourceText source = sides.get(side).profile().sources().get(region.frame().file());
    int line = region.frame().line();
    return source == null || line == 0
        ? Integer.toString(line)
        : source.lines().stream()
            .skip(line - 1L)
            .limit(3)
            .map(String::strip)
            .collect(Collectors.joining("\n"));
  }

  private double[] values(int side, Pair pair, String measure) {
    Timings own = side == 0 ? pair.before() : pair.after();
    double[] values = new double[spans.get(side).runCount()];
    boolean known =
        pair.any().byMeasure().containsKey(measure)
            && (COUNTS.contains(measure) || spans.get(side).hasTimes());
    Arrays.fill(values, known ? 0 : Double.NaN);
    return own == null ? values : own.byMeasure().getOrDefault(measure, values);
  }

  private List<Change> judge(String measure) {
    Measured<Pair> measured =
        new Measured<>() {
          @Override
          public int runs(int side) {
            return spans.get(side).runCount();
          }

          @Override
          public double[] values(int side, Pair pair) {
            return RuntimeChanges.this.values(side, pair, measure);
          }

          @Override
          public boolean isComparable(int one, int other) {
            return COUNTS.contains(measure) || spans.stream().allMatch(SpanQuery::hasTimes);
          }

          @Override
          public boolean isComplete(int side, Pair pair) {
            return sides.get(side).isComplete();
          }
        };
    return pairs.stream().map(new Judge<>(measured, 0, 1, pairs, asked.threshold())::of).toList();
  }

  private String lead() {
    String sort = asked.view().sort().toLowerCase(Locale.ROOT);
    boolean timed = spans.stream().allMatch(SpanQuery::hasTimes);
    return changes.containsKey(sort)
        ? sort
        : regions ? (timed ? "elapsed" : "instances") : timed ? "time" : "calls";
  }

  /** The indexes of the pairs that have a measure, largest change first. */
  private List<Integer> ranked(String measure) {
    List<Change> own = requireNonNull(changes.get(measure));
    return IntStream.range(0, pairs.size())
        .filter(i -> Double.isFinite(own.get(i).difference()))
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -Math.abs(own.get(i).difference())))
        .toList();
  }

  public Report report() {
    String sort = asked.view().sort();
    if (!sort.isEmpty() && !lead().equalsIgnoreCase(sort)) {
      throw new UserError(
          "cannot sort by '" + sort + "'",
          "these rows have no such measure",
          "choose from " + String.join(", ", changes.keySet()));
    }
    Differences differences = new Differences(sides);
    List<Diagnostic> caveats = new ArrayList<>();
    for (Side side : sides) {
      side.profile().diagnostics().stream()
          .filter(each -> each.level() != Diagnostic.Level.NOTE)
          .forEach(
              each -> caveats.add(new Diagnostic(each.level(), side.name() + ": " + each.text())));
    }
    if (!spans.stream().allMatch(SpanQuery::hasTimes)) {
      caveats.add(
          Diagnostic.warning("Times are left out: under the simulator they are meaningless."));
    }
    caveats.add(
        Diagnostic.note(
            "Figures are those of a mean rank. "
                + (spans.stream().allMatch(each -> each.runCount() > 1)
                    ? "repeats: medians, with Hodges-Lehmann intervals and Mann-Whitney tests,"
                        + " adjusted for the number of rows."
                    : "one-run: run-to-run variation was not measured, so lower and higher are only"
                        + " hints, given to a change of over 10%.")));
    return new Report(
        differences.facts(List.of("Before", "After")),
        () ->
            Stream.concat(Stream.of(lead()), changes.keySet().stream())
                .distinct()
                .filter(measure -> !ranked(measure).isEmpty())
                .map(measure -> forPeople(measure, measure.equals(lead()) ? ROWS : BRIEF_ROWS))
                .toList(),
        caveats,
        JsonForm.object(
            "before",
            sides.get(0).about(),
            "after",
            sides.get(1).about(),
            "differences",
            differences.all()),
        this::forPrograms);
  }

  private Map<String, Cell> keys(Pair pair, boolean forPeople) {
    Map<String, Cell> cells = new LinkedHashMap<>();
    Frame frame = pair.any().frame();
    cells.put(regions ? "routine" : "call", Cell.of(pair.any().name()));
    if (regions && forPeople) {
      cells.put("line", Cell.of(Positions.of(frame)));
    } else if (regions) {
      cells.put("file", Cell.of(frame.file()));
      cells.put(
          "line_before", Cell.ofLine(pair.before() == null ? 0 : pair.before().frame().line()));
      cells.put("line_after", Cell.ofLine(pair.after() == null ? 0 : pair.after().frame().line()));
    }
    if (byRank) {
      cells.put("rank", pair.any().rank() < 0 ? Cell.MISSING : new Cell.Whole(pair.any().rank()));
    }
    return cells;
  }

  private List<Column> columns(boolean forPeople, String... figures) {
    return Stream.concat(
            keys(pairs.get(0), forPeople).keySet().stream()
                .map(name -> Column.of(name, Column.Role.KEY)),
            Stream.of(figures).map(name -> Column.of(name, Column.Role.FIGURE)))
        .toList();
  }

  private Table forPeople(String measure, int usualRows) {
    int most = asked.view().top().orElse(usualRows);
    Function<Double, Cell> shown =
        value ->
            Cell.of(
                COUNTS.contains(measure)
                    ? Numbers.whole(Math.round(value))
                    : Numbers.seconds(value));
    List<List<Cell>> rows = new ArrayList<>();
    for (int index : ranked(measure).stream().limit(most == 0 ? Long.MAX_VALUE : most).toList()) {
      Change change = requireNonNull(changes.get(measure)).get(index);
      List<Cell> row = new ArrayList<>(keys(pairs.get(index), true).values());
      Collections.addAll(
          row,
          shown.apply(change.before()),
          shown.apply(change.after()),
          Cell.of(Percent.change(change)),
          Cell.of(Percent.interval(change)),
          Cell.of(change.verdict().word()));
      rows.add(row);
    }
    return new Table(
        (regions ? "OpenMP regions: " : "MPI calls: ") + measure + " (traced)",
        columns(true, "before", "after", "change", "interval", "verdict"),
        rows,
        List.of());
  }

  private Table forPrograms() {
    int most = asked.view().top().orElse(0);
    List<List<Cell>> rows = new ArrayList<>();
    for (int index : ranked(lead()).stream().limit(most == 0 ? Long.MAX_VALUE : most).toList()) {
      changes.forEach(
          (measure, own) -> {
            Change change = own.get(index);
            List<Cell> row = new ArrayList<>(keys(pairs.get(index), false).values());
            row.add(Cell.of(measure));
            DoubleStream.of(
                    change.before(), change.after(), change.fraction(), change.low(), change.high())
                .forEach(value -> row.add(Cell.of(value)));
            Collections.addAll(
                row,
                Cell.of(change.verdict().word()),
                Cell.of(change.evidence().map(Change.Evidence::word).orElse("")));
            if (pairs.get(index).any().byMeasure().containsKey(measure)) {
              rows.add(row);
            }
          });
    }
    return new Table(
        "",
        columns(
            false, "measure", "before", "after", "change", "low", "high", "verdict", "evidence"),
        rows,
        List.of());
  }
}
