package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.base.Names;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanSite;
import org.jspecify.annotations.Nullable;

/** The report on one profile: the run, its totals, and tables by the keys asked for. */
public final class ProfileReport {
  private static final int ROWS = 20;
  private static final int OVERVIEW_ROWS = 10;
  private static final int BRIEF_ROWS = 5;
  private static final int THREAD_ROWS = 64;
  private static final int OVERVIEW_THREAD_ROWS = 16;

  private static final Set<Fact> FEW_FACTS =
      Set.of(Fact.COMMAND, Fact.ONLY, Fact.COMPILER, Fact.BASIS, Fact.RANKS);

  private final Dataset data;
  private final View view;
  private final List<Key> keys;
  private final List<Figure> figures;
  private final Tables tables;
  private @Nullable List<String> producers;

  public ProfileReport(Dataset data, MetricBook metrics, View view) {
    this.data = data;
    this.view = view;
    keys =
        view.by().isEmpty()
            ? List.of(data.profile().hasOnlyTotals() ? Key.TOTAL : Key.ROUTINE)
            : view.by();
    figures = Figure.all(data, BoundMetric.bindAll(data, metrics, view.metrics()));
    tables = new Tables(data, view, figures, keys);
  }

  public Dataset data() {
    return data;
  }

  public View view() {
    return view;
  }

  /** Events in the order recorded, then metrics. */
  public List<Figure> figures() {
    return figures;
  }

  /** The figure that rows are ranked by. */
  public Figure lead() {
    return tables.lead();
  }

  /** What it goes by without {@code -sort}. */
  public Lead usualLead() {
    return tables.usual();
  }

  /** An event or a metric by any of its names. */
  public Optional<Figure> figure(String name) {
    return Lead.named(data, figures, name);
  }

  /** Heaviest first. */
  public List<Row> rows(List<Key> by) {
    return tables.rows(by);
  }

  public Report full() {
    List<Diagnostic> more = new ArrayList<>();
    if (keys.contains(Key.LOOP)) {
      more.addAll(BuildCaveats.ofLoops(data, leadingEvent().index(), rows(keys)));
    }
    if (keys.contains(Key.LOOP) || (view.by().isEmpty() && !producers().isEmpty())) {
      more.addAll(remarkAdvice());
    }
    if (data.profile().spans().hasTotals(SpanSite.Family.GPU)) {
      more.add(
          Diagnostic.note(
              "jprof gpu shows each kernel, transfer and construct, and explains their figures."));
    }
    return around(this::tablesForPeople, () -> tables.forPrograms(keys), more);
  }

  /**
   * How to get the compiler's remarks, if the profile has none; or why to doubt those that it has.
   */
  public List<Diagnostic> remarkAdvice() {
    return data.profile().build().remarks().isEmpty()
        ? BuildCaveats.ofRemarks(data, producers())
        : RemarkCaveats.of(data, producers());
  }

  /** The compilers of the user's code, with their flags, heaviest first. */
  public List<String> producers() {
    if (producers == null) {
      producers = Producers.of(data, leadingEvent().index());
    }
    return producers;
  }

  /** The leading figure if it is an event; else the first event that it rests on. */
  public Figure.OfEvent leadingEvent() {
    return eventOf(lead());
  }

  /** Likewise, but for what the recording was made for, in the place of time. */
  public Figure.OfEvent askedEvent() {
    return eventOf(view.sort().isEmpty() ? usualLead().recordedFor() : lead());
  }

  private Figure.OfEvent eventOf(Figure figure) {
    int[] measures = figure.measures();
    return (Figure.OfEvent) figures.get(measures.length == 0 ? 0 : measures[0]);
  }

  /** Sets any view's tables among the run's facts and caveats, and the view's own caveats. */
  public Report around(
      Supplier<List<Table>> forPeople, Supplier<Table> forPrograms, List<Diagnostic> more) {
    Map<String, String> facts = facts(Set.of(Fact.values()));
    if (view.routine().isEmpty()) {
      facts.putAll(TopDownSummary.of(data, figures));
    }
    return new Report(facts, forPeople, caveatsWith(more), about(), forPrograms);
  }

  /** Likewise, with only the facts that a view of details needs. The caller may add to its maps. */
  public Report briefly(
      Supplier<List<Table>> forPeople, Supplier<Table> forPrograms, List<Diagnostic> more) {
    return new Report(facts(FEW_FACTS), forPeople, caveatsWith(more), about(), forPrograms);
  }

  private List<Diagnostic> caveatsWith(List<Diagnostic> more) {
    List<Diagnostic> caveats = new ArrayList<>(caveats());
    caveats.addAll(more);
    if (data.runs().nativeCount() > 1) {
      caveats.add(
          Diagnostic.note(
              "Measured counts are the mean of "
                  + data.runs().nativeCount()
                  + " runs; samples are those of all. Threads have the IDs of the first."));
    }
    if (figures.stream()
        .anyMatch(
            figure ->
                figure instanceof Figure.OfMetric
                    && Arrays.stream(figure.measures())
                        .mapToObj(data.measures()::get)
                        .anyMatch(measure -> !measure.isExact() && !measure.isEstimated()))) {
      caveats.add(
          Diagnostic.note(
              "Intervals are 95%, for sampling error alone (Beta for ratios, else propagated"
                  + " Poisson); "
                  + (data.runs().nativeCount() > 1
                      ? "they leave out variation between runs"
                      : "variation between runs was not measured")
                  + ". A ratio with under "
                  + BoundMetric.FEWEST_SAMPLES
                  + " samples of its divisor is left unknown."));
    }
    return caveats;
  }

  /** Those of some facts that the run has, by their labels. */
  public Map<String, String> facts(Set<Fact> wanted) {
    Map<Fact, String> lines = RunFacts.lines(data, producers());
    if (!data.selection().ranks().isEmpty()) {
      lines.put(Fact.RANKS, tables.describeRanks());
    }
    lines.keySet().retainAll(wanted);
    Map<String, String> facts = new LinkedHashMap<>();
    lines.forEach((fact, text) -> facts.put(fact.label(), text));
    return facts;
  }

  /** What JSON says of the run and its measures. */
  public Map<String, Object> about() {
    return RunFields.of(data, figures, producers());
  }

  public List<Diagnostic> caveats() {
    List<Diagnostic> all =
        new ArrayList<>(
            Caveats.all(data, leadingEvent().index(), tables.rows(List.of(Key.ROUTINE))));
    all.addAll(ImpossibleRatios.of(data, figures, tables.rows(keys)));
    all.sort(Comparator.comparing(Diagnostic::level));
    return all;
  }

  /** The few heaviest routines; or the totals, where there are none. */
  public Table brief() {
    if (data.profile().hasOnlyTotals()) {
      List<Figure> featured = figures.stream().filter(Figure::featured).toList();
      return TotalsTable.of("Totals", data, featured, data.total(), false, false);
    }
    return tables.forPeople("Top routines", keys, BRIEF_ROWS, true);
  }

  /** The heaviest of the top routines that has source to show. */
  public Optional<String> routineToLookAt() {
    return tables.rows(keys).stream()
        .limit(BRIEF_ROWS)
        .filter(row -> data.profile().sources().containsKey(row.frame().file()))
        .map(row -> row.frame().routine())
        .findFirst();
  }

  /** Another tool's regions may overlap, and the rest of its run was not counted. */
  private String totalsTitle() {
    Profile profile = data.profile();
    return profile.countsOnlyRegions() && profile.spans().limit().isEmpty()
        ? "Sum of the regions"
        : "Totals";
  }

  private List<Table> tablesForPeople() {
    if (keys.contains(Key.TOTAL)) {
      String title = view.routine().isEmpty() ? totalsTitle() : "Totals in " + view.routine();
      Counts counts = tables.rows(keys).get(0).counts();
      List<Figure> shown = figures.stream().filter(figure -> !figure.isOnlyAnInput()).toList();
      Table totals = TotalsTable.of(title, data, shown, counts, view.routine().isEmpty(), true);
      List<Table> all = new ArrayList<>(List.of(totals));
      if (data.runs().nativeCount() > 1) {
        all.add(RunTable.of(data, shown, counts));
      }
      if (view.by().isEmpty()) {
        balance().ifPresent(all::add);
      }
      return all;
    }
    List<Table> all = new ArrayList<>();
    all.add(
        TotalsTable.of(
            totalsTitle(),
            data,
            figures.stream().filter(Figure::featured).toList(),
            data.total(),
            true,
            false));
    String title = "By " + Names.list(keys.stream().map(Key::word).toList(), "and");
    int most =
        view.by().isEmpty() ? OVERVIEW_ROWS : keys.equals(List.of(Key.THREAD)) ? THREAD_ROWS : ROWS;
    all.add(tables.forPeople(title, keys, view.top().orElse(most), false));
    if (view.by().isEmpty() && !tables.sortsByKey()) {
      if (tables.rows(List.of(Key.LINE)).stream()
          .limit(BRIEF_ROWS)
          .anyMatch(row -> row.frame().line() > 0)) {
        all.add(tables.forPeople("Hottest lines", List.of(Key.LINE), BRIEF_ROWS, true));
      }
      balance().ifPresent(all::add);
    }
    return all;
  }

  /** The overview's table of ranks or threads, if there are several. */
  private Optional<Table> balance() {
    if (data.selection().ranks().cardinality() > 1) {
      return Optional.of(tables.forPeople("Ranks", List.of(Key.RANK), OVERVIEW_THREAD_ROWS, true));
    }
    return data.profile().knowsThreads()
            && tables.rows(List.of(Key.THREAD)).stream()
                    .filter(row -> !data.selection().isUnsampled(row.context()))
                    .count()
                > 1
        ? Optional.of(tables.forPeople("Threads", List.of(Key.THREAD), OVERVIEW_THREAD_ROWS, true))
        : Optional.empty();
  }
}
