package jcollect.analysis.calls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jcollect.analysis.calls.CallTree.Branch;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;

/** {@code jprof calls}. */
public final class CallReport {
  private static final double USUAL_THRESHOLD = 0.005;
  private static final double NOTABLY_TRUNCATED = 0.01;
  private static final int DEEPEST_INDENT = 24;
  private static final int FLAT_ROWS = 30;

  private final ProfileReport report;
  private final Dataset data;
  private final Choice choice;
  private final Paths paths;
  private final CallTree tree;
  private final BitSet focus;
  private final Figure lead;
  private final int[] clocks;

  /** The direction of a tree. */
  public enum Mode {
    TOP_DOWN,
    BOTTOM_UP,
    FLAT;

    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /**
   * What the user asked to see, beside the options of every table.
   *
   * @param threshold the least share of a row, as a fraction; absent for each form's default
   * @param focus the routine to start from, or empty
   */
  public record Choice(Mode mode, OptionalDouble threshold, String focus, boolean allFrames) {}

  /** Takes a report whose view keeps to no routine: a caller need have no samples of its own. */
  public CallReport(ProfileReport report, Choice choice) {
    this.report = report;
    this.choice = choice;
    data = report.data();
    lead = report.lead();
    clocks = clocksAmong(data.measures());
    paths = new Paths(data, report.view().inlining(), choice.allFrames());
    if (!paths.hasCallers() && data.cells() > 0) {
      throw new UserError(
          "there are no calls to show",
          data.profile().hasOnlyTotals()
              ? "the profile has only totals"
              : "the profile was recorded without stacks",
          "record again with jcollect -stacks"
              + (data.profile().run().isImported()
                  ? ", perf record --call-graph dwarf, or callgrind"
                  : ""));
    }
    tree = new CallTree(data, paths);
    focus = choice.focus().isEmpty() ? new BitSet() : paths.named(choice.focus());
    if (focus.isEmpty() && !choice.focus().isEmpty()) {
      throw new UserError(
          "no routine '" + choice.focus() + "'",
          "none of that name is on any stack in the profile",
          Names.suggest(
              choice.focus(),
              paths.routines().stream().map(Paths.Routine::name).toList(),
              "see jprof calls -mode flat -top 0"));
    }
  }

  private static int[] clocksAmong(List<Measure> measures) {
    int timer =
        measures.stream().anyMatch(Measure::isThreadClock) ? Measure.timerAmong(measures) : -1;
    return IntStream.range(0, measures.size())
        .filter(i -> i == timer || measures.get(i).isThreadClock())
        .toArray();
  }

  public Report report() {
    return report.around(() -> List.of(forPeople()), this::forPrograms, caveats(data, tree));
  }

  /** How many stacks are truncated, and how much waiting has no known place. */
  public static List<Diagnostic> caveats(Dataset data, CallTree tree) {
    List<Diagnostic> caveats = new ArrayList<>(truncation(data, tree));
    double unplaced = 0;
    double all = 0;
    for (int clock : clocksAmong(data.measures())) {
      all += data.value(data.total(), clock);
      if (data.measures().get(clock).isThreadClock()) {
        unplaced += data.value(tree.truncated(), clock);
      }
    }
    if (unplaced > NOTABLY_TRUNCATED * all) {
      caveats.add(
          Diagnostic.warning(
              Numbers.percent(unplaced / all)
                  + " of the threads' time was spent waiting, or in the kernel, under callers that"
                  + " are not known, so their times are too low. That happens when jcollect gets no"
                  + " processor before the wait ends; -trace is exact even then."));
    }
    return caveats;
  }

  private static List<Diagnostic> truncation(Dataset data, CallTree tree) {
    long cut = 0;
    long all = 0;
    Counts truncated = tree.truncated();
    for (int i = 0; i < data.measures().size(); i++) {
      if (!data.measures().get(i).isThreadClock()) {
        cut += truncated.samples(i);
        all += data.total().samples(i);
      }
    }
    String text =
        Numbers.whole(cut)
            + " of "
            + Numbers.of(all, "stack")
            + " ("
            + Numbers.percent(cut / (double) Math.max(1, all))
            + ") did not reach the thread's root. They are under "
            + Paths.TRUNCATED
            + ", and missing from their true callers.";
    return cut == 0
        ? List.of()
        : List.of(cut > NOTABLY_TRUNCATED * all ? Diagnostic.warning(text) : Diagnostic.note(text));
  }

  /** The event by which small rows are cut: a rate says nothing of size. */
  private Figure weight() {
    return lead instanceof Figure.OfEvent ? lead : report.figures().get(0);
  }

  /** With {@code -elapsed}, time on and off the CPU: a routine that sleeps is not small. Else 0. */
  private double threadTime(Counts counts) {
    double time = 0;
    for (int measure : clocks) {
      time += data.value(counts, measure);
    }
    return time;
  }

  private List<Branch> rows(double threshold) {
    List<Branch> roots =
        switch (choice.mode()) {
          case TOP_DOWN -> tree.topDown(focus);
          case BOTTOM_UP -> tree.bottomUp(focus);
          case FLAT -> tree.flat(focus);
        };
    List<Counts> whole =
        focus.isEmpty() ? List.of(data.total()) : roots.stream().map(Branch::inclusive).toList();
    double least = threshold * whole.stream().mapToDouble(weight()::value).sum();
    double leastTime = threshold * whole.stream().mapToDouble(this::threadTime).sum();
    boolean byName = report.view().sort().equalsIgnoreCase("routine");
    Comparator<Branch> order =
        Sorting.largestFirst((Branch branch) -> byName ? 0 : lead.value(branch.inclusive()))
            .thenComparing(branch -> branch.routine().fullName());
    List<Branch> rows = new ArrayList<>();
    Deque<Branch> pending = new ArrayDeque<>();
    for (List<Branch> level = roots; ; level = rows.get(rows.size() - 1).branches()) {
      level.stream()
          .filter(
              branch ->
                  !(weight().value(branch.inclusive()) < least)
                      || threadTime(branch.inclusive()) > leastTime)
          .sorted(order.reversed())
          .forEach(pending::push);
      if (pending.isEmpty()) {
        return rows;
      }
      rows.add(pending.pop());
    }
  }

  private Table forPrograms() {
    TableBuilder<Branch> table = new TableBuilder<>(false);
    table.number("depth", Branch::depth);
    table.key("routine", row -> row.routine().name());
    report.figures().forEach(figure -> table.add(figure, Branch::inclusive));
    for (Figure figure : report.figures()) {
      if (figure instanceof Figure.OfEvent) {
        boolean seconds = figure.column().unit().equals("s");
        table.figure(
            figure.column().name() + "_self",
            row -> {
              double self = self(figure, row);
              return Cell.of(seconds ? self : Math.rint(self));
            });
      }
    }
    table.detail("file", row -> row.routine().file());
    table.detail("module", row -> row.routine().module());
    table.detail("full_name", row -> row.routine().fullName());
    table.detail("basis", row -> RunFacts.basis(data));
    return table.build("", rows(choice.threshold().orElse(0)), report.view().top().orElse(0));
  }

  /** A caller in a tree from the bottom has no counts of its own there. */
  private double self(Figure figure, Branch row) {
    return choice.mode() == Mode.BOTTOM_UP && row.depth() > 0
        ? Double.NaN
        : figure.value(row.self());
  }

  private Table forPeople() {
    double threshold = choice.threshold().orElse(USUAL_THRESHOLD);
    List<Branch> all = rows(threshold);
    List<Branch> rows =
        Sorting.first(all, report.view().top().orElse(choice.mode() == Mode.FLAT ? FLAT_ROWS : 0));
    Labels labels = new Labels(rows.stream().map(Branch::routine).toList());
    TableBuilder<Branch> table = new TableBuilder<>(true);
    table.key("routine", row -> indent(row) + labels.of(row.routine()));
    List<Figure> shown = new ArrayList<>(List.of(lead));
    // A GPU log's measures have no stacks in common.
    boolean apart =
        data.profile().run().isImported() && data.profile().spans().hasTotals(SpanSite.Family.GPU);
    report.figures().stream()
        .filter(f -> f.featured() && !f.equals(lead) && !apart)
        .forEach(shown::add);
    for (Figure figure : shown) {
      table.add(figure, Branch::inclusive);
      if (figure instanceof Figure.OfEvent
          && (choice.mode() != Mode.BOTTOM_UP || !focus.isEmpty())) {
        table.add(
            new Column("self", Column.Role.FIGURE, figure.column().topic(), "", false),
            row -> {
              double self = self(figure, row);
              return new Cell.Text(Double.isNaN(self) ? "" : figure.format(self), self);
            });
      }
    }

    List<String> footnotes = new ArrayList<>();
    footnotes.add(all.isEmpty() ? "Nothing was recorded." : explanation());
    if (threshold > 0 && !all.isEmpty()) {
      footnotes.add(
          "Rows under "
              + Numbers.percent(threshold)
              + " of "
              + (focus.isEmpty() ? "" : choice.focus() + "'s ")
              + weight().column().name()
              + (clocks.length > 0 ? ", and of the time on and off the CPU," : "")
              + " are left out; -threshold 0 shows all.");
    }
    if (all.size() > rows.size()) {
      footnotes.add(Numbers.of(all.size() - rows.size(), "more row") + "; -top 0 shows all.");
    }
    return table.build(
        "Calls, "
            + choice.mode().word()
            + (focus.isEmpty() ? "" : ", from " + choice.focus())
            + " ("
            + RunFacts.basis(data)
            + ")",
        rows,
        footnotes);
  }

  private String explanation() {
    return switch (choice.mode()) {
      case TOP_DOWN -> "Under each routine is what it calls. Figures include that; self does not.";
      case BOTTOM_UP ->
          "Under each routine is what calls it, with the part of "
              + (focus.isEmpty() ? "its own counts" : "the first row")
              + " that came that way.";
      case FLAT -> "Figures include all that a routine calls, recursion once; self does not.";
    };
  }

  private static String indent(Branch row) {
    return "  ".repeat(Math.min(row.depth(), DEEPEST_INDENT))
        + (row.depth() > DEEPEST_INDENT ? "(" + row.depth() + ") " : "");
  }
}
