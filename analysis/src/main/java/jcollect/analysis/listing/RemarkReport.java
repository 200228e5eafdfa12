package jcollect.analysis.listing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.ShortPaths;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.source.Commentary.Placed;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Phrase;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Remark;
import jcollect.events.profile.RoutineName;

/** A profile's remarks, those on the hottest code first. */
public final class RemarkReport {
  private static final int ROWS = 30;

  private final ProfileReport report;
  private final Dataset data;
  private final RemarkFilter filter;
  private final Margin margin;
  private final List<Entry> entries = new ArrayList<>();

  /**
   * The counts are those of the remark's loop, or else its line; absent where lines are unknown.
   */
  private record Entry(Placed placed, Optional<Counts> counts, double heat) {}

  public RemarkReport(ProfileReport report, RemarkFilter filter) {
    this.report = report;
    this.filter = filter;
    data = report.data();
    margin = new Margin(report);
    Map<String, List<Row>> loops =
        new Grouping(data, report.view().inlining(), "")
            .by(List.of(Key.LOOP)).stream()
                .collect(
                    Collectors.groupingBy(row -> row.frame().file() + ":" + row.frame().line()));
    Map<String, Counts> routines =
        sums(
            Key.ROUTINE,
            row -> row.frame().routineFile() + ":" + RoutineName.bare(row.frame().routine()));
    Map<String, LineCounts> files = new HashMap<>();
    // Remarks are also made in system headers, which only the innermost frames show.
    LineCounts.of(data, new Grouping(data, Inlining.INNERMOST, ""), frame -> true)
        .forEach(file -> files.put(file.file, file));
    for (Placed placed : data.commentary().all()) {
      Remark remark = placed.remark();
      LineCounts file = files.getOrDefault(remark.file(), LineCounts.none(remark.file(), "", data));
      boolean lineless = file.withInlined.keySet().equals(Set.of(0));
      Counts routine =
          routines.getOrDefault(
              remark.file() + ":" + RoutineName.bare(placed.routine()), data.newCounts());
      Counts counts =
          placed.loop().isPresent() && remark.subject() != Remark.Subject.STATEMENT
              ? ofItsCopies(
                  placed,
                  loops.getOrDefault(remark.file() + ":" + placed.loop().get().line(), List.of()))
              : file.withInlined.getOrDefault(remark.line(), data.newCounts());
      double heat = margin.heat(lineless ? routine : counts);
      boolean unplaced = lineless || (data.outlines().of(remark.file()).isEmpty() && heat == 0);
      if (filter.takes(remark, placed.routine())
          && (!filter.missed() || ((heat > 0 || unplaced) && !placed.moot()))) {
        entries.add(new Entry(placed, unplaced ? Optional.empty() : Optional.of(counts), heat));
      }
    }
    entries.sort(
        Comparator.comparingDouble((Entry entry) -> -entry.heat())
            .thenComparing(entry -> entry.placed().remark().file())
            .thenComparingInt(entry -> entry.placed().anchor())
            .thenComparing(
                entry -> entry.placed().remark().gist().isEmpty() || entry.placed().moot())
            .thenComparing(entry -> entry.placed().remark().topic()));
  }

  private Counts ofItsCopies(Placed placed, List<Row> copies) {
    Counts sum = data.newCounts();
    copies.stream()
        .filter(row -> data.commentary().concerns(placed, row.frame().fullName()))
        .forEach(row -> sum.add(row.counts()));
    return sum;
  }

  private Map<String, Counts> sums(Key key, Function<Row, String> name) {
    Map<String, Counts> sums = new HashMap<>();
    for (Row row : new Grouping(data, report.view().inlining(), "").by(List.of(key))) {
      sums.computeIfAbsent(name.apply(row), unseen -> data.newCounts()).add(row.counts());
    }
    return sums;
  }

  public Report full() {
    return report.briefly(
        () -> List.of(filter.missed() && !filter.all() ? failures() : everyRemark()),
        this::forPrograms,
        report.remarkAdvice());
  }

  private Table everyRemark() {
    List<Entry> shown =
        entries.stream().filter(entry -> filter.shows(entry.placed().remark())).toList();
    Map<String, List<Entry>> folded =
        shown.stream()
            .collect(
                Collectors.groupingBy(
                    entry -> place(entry) + " " + entry.placed().remark().text(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return table(
        "Remarks, hottest code first",
        List.copyOf(folded.values()),
        same ->
            same.get(0).placed().remark().kind().word()
                + ": "
                + RemarkList.repeated(same.get(0).placed().remark().text(), same.size()),
        entries.size() - shown.size());
  }

  /** One row for each loop or line, with the reasons in a few words. */
  private Table failures() {
    Map<String, List<Entry>> places =
        entries.stream()
            .collect(
                Collectors.groupingBy(
                    RemarkReport::place, LinkedHashMap::new, Collectors.toList()));
    Function<List<Entry>, String> reasons =
        same -> {
          Placed first = same.get(0).placed();
          // The whole digest tells one failed version from a failed loop.
          List<Gist> failures =
              same.stream()
                  .map(entry -> entry.placed().remark().gist())
                  .filter(gist -> !gist.isEmpty())
                  .distinct()
                  .toList();
          return data
              .commentary()
              .phrases(
                  first.remark().file(),
                  first.anchor(),
                  routine -> data.commentary().concerns(first, routine))
              .stream()
              .filter(phrase -> failures.stream().anyMatch(phrase.gist()::agreesWith))
              .map(Phrase::text)
              .collect(Collectors.joining("; "));
        };
    List<List<Entry>> failed =
        places.values().stream().filter(same -> !reasons.apply(same).isEmpty()).toList();
    return table("What the compiler could not do, hottest code first", failed, reasons, 0);
  }

  private static String place(Entry entry) {
    return entry.placed().remark().file()
        + ":"
        + entry.placed().anchor()
        + " "
        + entry.counts().map(counts -> entry.heat()).orElse(0.0);
  }

  private Table table(
      String title, List<List<Entry>> groups, Function<List<Entry>, String> text, int minor) {
    List<List<Entry>> shown =
        Sorting.first(groups, report.view().top().orElse(filter.all() ? 0 : ROWS));
    Function<List<Entry>, String> file = same -> same.get(0).placed().remark().file();
    Function<List<Entry>, String> shortName =
        file.andThen(ShortPaths.of(shown.stream().map(file).toList()));
    List<String> notes =
        RemarkList.footnotes(shown.isEmpty(), groups.size() - shown.size(), minor, false);
    if (!shown.isEmpty()) {
      notes.add(
          "A loop's remarks stand at its first line, with its own counts, less those of inner"
              + " loops.");
    }
    return new TableBuilder<List<Entry>>(true)
        .key("routine", same -> same.get(0).placed().routine())
        .key(
            "line",
            same -> RemarkList.position(shortName.apply(same), same.get(0).placed().anchor()))
        .add(report.leadingEvent(), same -> same.get(0).counts().orElse(null))
        .add("remark", Column.Role.PROSE, same -> Cell.of(text.apply(same)))
        .build(title + " (" + margin.basis() + ")", shown, notes);
  }

  private Table forPrograms() {
    TableBuilder<Entry> table =
        RemarkList.columns(entry -> entry.placed().remark(), entry -> entry.placed().routine());
    table.line("loop", entry -> entry.placed().loop().map(Loop::line).orElse(0));
    report.figures().forEach(figure -> table.add(figure, entry -> entry.counts().orElse(null)));
    table.detail("basis", entry -> RunFacts.basis(data));
    return table.build("", entries, report.view().top().orElse(0));
  }
}
