package jcollect.analysis.gpu;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Routines;
import jcollect.analysis.query.Tally;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Build;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Repetition;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.Scope;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Unit;

/**
 * Turns profiles into ones whose routines are their kernels, so that they can be compared kernel by
 * kernel. Edits move lines, so a routine with as many kernels on every side has them paired in
 * order.
 */
public final class KernelSides {
  private static final List<Measure> MEASURES =
      List.of(
          measure("KERNEL_TIME", Unit.NANOSECONDS, "Kernels, as timed on the device."),
          measure("KERNEL_ELAPSED", Unit.NANOSECONDS, "Kernels with their launches."),
          measure("LAUNCHES", Unit.EVENTS, "Kernel launches."));
  private static final List<ToLongFunction<SpanTotal>> WEIGHTS =
      List.of(row -> row.device().sum(), row -> row.host().sum(), SpanTotal::count);

  private final List<List<SpanTotal>> kernels;

  /** For each routine, the lines of its kernels on each side. */
  private final Map<String, List<NavigableSet<Integer>>> lines = new HashMap<>();

  private KernelSides(List<Dataset> sides) {
    kernels =
        sides.stream()
            .map(
                side ->
                    GpuTotals.included(side).stream()
                        .filter(row -> row.site().kind() == SpanSite.Kind.KERNEL)
                        .toList())
            .toList();
    for (int side = 0; side < sides.size(); side++) {
      for (SpanTotal row : kernels.get(side)) {
        lines
            .computeIfAbsent(
                row.site().place().routine(),
                unseen ->
                    Stream.<NavigableSet<Integer>>generate(TreeSet::new)
                        .limit(sides.size())
                        .toList())
            .get(side)
            .add(row.site().place().line());
      }
    }
  }

  private static Measure measure(String name, Unit unit, String about) {
    return new Measure(
        name, "", "", unit, Basis.TRACED, Scope.USER, 0, 0, Measure.NO_SKID, about, "");
  }

  /** Takes the profiles' names, for a message, and the routine to keep to or empty text. */
  public static List<Dataset> of(List<Dataset> sides, List<String> names, String routine) {
    KernelSides all = new KernelSides(sides);
    Predicate<Frame> wanted =
        routine.isEmpty()
            ? frame -> true
            : Routines.named(
                routine,
                all.kernels.stream().flatMap(List::stream).map(row -> row.site().place()).toList(),
                List.of());
    List<Dataset> turned = new ArrayList<>();
    for (int side = 0; side < sides.size(); side++) {
      if (all.kernels.get(side).isEmpty()) {
        throw new UserError(
            "cannot compare by kernel",
            names.get(side) + " has no kernels",
            "record with jcollect -cuda, or compare by routine");
      }
      turned.add(all.turn(sides.get(side), side, wanted));
    }
    return turned;
  }

  /** "ljForce:200", or "ljForce:200>211" for one that has moved. */
  private String label(SpanSite site, int side) {
    Frame at = site.place();
    List<NavigableSet<Integer>> own = requireNonNull(lines.get(at.routine()));
    if (at.line() == 0 || own.stream().map(Set::size).distinct().count() > 1) {
      return GpuTotals.label(site);
    }
    int place = own.get(side).headSet(at.line()).size();
    String moves =
        own.stream()
            .map(each -> List.copyOf(each).get(place).toString())
            .distinct()
            .collect(Collectors.joining(">"));
    return at.routine() + ":" + moves + (site.isReduction() ? " (reduction)" : "");
  }

  private Dataset turn(Dataset data, int side, Predicate<Frame> wanted) {
    List<SpanTotal> rows = kernels.get(side);
    List<Integer> known =
        IntStream.range(0, MEASURES.size())
            .filter(
                i ->
                    i == MEASURES.size() - 1
                        || rows.stream().allMatch(row -> WEIGHTS.get(i).applyAsLong(row) >= 0))
            .boxed()
            .toList();
    List<Location> locations = new ArrayList<>();
    List<StackNode> stacks = new ArrayList<>();
    Tally tally = new Tally();
    SampleBatch batch = new SampleBatch();
    for (SpanTotal row : rows) {
      if (wanted.test(row.site().place())) {
        String label = label(row.site(), side);
        stacks.add(new StackNode(StackNode.ROOT, locations.size()));
        locations.add(new Location(0, locations.size(), "", List.of(Frame.named(label, label))));
        batch.clear();
        for (int i = 0; i < known.size(); i++) {
          batch.add(
              i,
              row.context(),
              stacks.size() - 1,
              0,
              Math.max(0, WEIGHTS.get(known.get(i)).applyAsLong(row)),
              0);
        }
        tally.accept(batch);
      }
    }
    Profile old = data.profile();
    Profile profile =
        new Profile(
            old.run(),
            known.stream().map(MEASURES::get).toList(),
            List.of(),
            old.processes(),
            old.contexts(),
            List.of(new CodeModule("[GPU]", "")),
            locations,
            stacks,
            List.of(),
            Map.of(),
            Build.UNKNOWN,
            old.repetitions().stream()
                .map(
                    run ->
                        new Repetition(
                            run.processesSoFar(), run.simulated(), run.ending(), List.of()))
                .toList(),
            old.diagnostics(),
            old.ending());
    return new Dataset(profile, tally, data.program());
  }

  /** A comparison of such profiles, with its routines called what they are. */
  public static Report renamed(Report report) {
    List<Diagnostic> caveats = new ArrayList<>(report.caveats());
    caveats.add(
        Diagnostic.note(
            "Where a routine has as many kernels in every profile, they are paired in the order of"
                + " their lines (routine:before>after); otherwise by line."));
    return new Report(
        report.summary(),
        report.facts(),
        () -> report.tables().get().stream().map(KernelSides::renamed).toList(),
        caveats,
        report.about(),
        () -> renamed(report.data().get()));
  }

  private static Table renamed(Table table) {
    return new Table(
        table.title().replace("routine", "kernel"),
        table.columns().stream()
            .map(column -> column.name().equals("routine") ? column.named("kernel") : column)
            .toList(),
        table.rows(),
        table.footnotes());
  }
}
