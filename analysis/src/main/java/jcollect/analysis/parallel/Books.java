package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Routines;
import jcollect.analysis.render.Cell;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Repetition;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/** The accounts of the processes that are reported on, and which runs have times to believe. */
public final class Books {
  final Dataset data;
  final Profile profile;
  private final Grouping grouping;
  private final Map<Integer, Frame> frames = new HashMap<>();
  private @Nullable AgentCost agentCost;

  public Books(Dataset data, Inlining inlining) {
    this.data = data;
    profile = data.profile();
    grouping = new Grouping(data, inlining, "");
  }

  /** Whether the processes that are reported on have accounts of a kind. */
  public static boolean has(Dataset data, SpanSite.Kind kind) {
    return !new Books(data, Inlining.USER).of(kind).isEmpty();
  }

  /** The same, with times that are of the whole of native runs. */
  public static boolean hasTimed(Dataset data, SpanSite.Kind kind) {
    return data.runs().nativeCount() > 0
        && data.profile().spans().limit().isEmpty()
        && has(data, kind);
  }

  static boolean has(Profile profile, SpanSite.Kind kind) {
    return profile.spans().totals().stream().anyMatch(account -> account.site().kind() == kind);
  }

  /** Throws unless the profile has accounts of that kind, saying why it has none. */
  public void require(SpanSite.Kind kind, String option, String name) {
    if (!profile.spans().limit().isEmpty()) {
      throw new UserError(
          "cannot keep jprof " + option.substring(1) + " to a part of the run",
          "its totals are of the whole recording",
          "leave out -from, -to and -region; record just that part with -delay or -start-paused");
    }
    if (of(kind).isEmpty()) {
      String start = option + " saw nothing: ";
      Optional<String> why =
          profile.diagnostics().stream()
              .map(Diagnostic::text)
              .filter(text -> text.contains(start))
              .map(text -> text.substring(text.indexOf(start) + start.length()))
              .findFirst();
      String problem =
          name + " has no " + (kind == SpanSite.Kind.CALL ? "MPI calls" : "parallel regions");
      if (has(profile, kind)) {
        throw new UserError(
            problem, "those that it has are other processes'", "change -exe or -rank");
      }
      throw why.map(text -> text.split("\\. ", 2))
          .map(
              parts ->
                  new UserError(
                      problem, parts[0], parts[parts.length - 1].replaceFirst("\\.$", "")))
          .orElse(
              new UserError(
                  problem,
                  profile.isPartial()
                      ? "it ends before any were written, or was recorded without " + option
                      : "it was recorded without " + option,
                  "record with: jcollect " + option + " COMMAND"));
    }
  }

  /** Those of every run, the simulated one too. */
  List<SpanTotal> of(SpanSite.Kind kind) {
    return profile.spans().totals().stream()
        .filter(account -> account.site().kind() == kind && data.includesProcess(process(account)))
        .toList();
  }

  /** Those of the runs that figures are the mean of. */
  List<SpanTotal> counted(SpanSite.Kind kind) {
    return of(kind).stream().filter(account -> run(account) >= 0).toList();
  }

  /** False if all ran under the simulator. */
  public boolean hasTimes() {
    return data.runs().nativeCount() > 0;
  }

  public int runCount() {
    return Math.max(1, data.runs().nativeCount());
  }

  /** From 0 among the runs that count; -1 for a simulated run beside native ones. */
  int run(SpanTotal account) {
    List<Repetition> all = profile.repetitions();
    int run = data.runs().ofProcess(process(account));
    if (all.isEmpty() || !hasTimes()) {
      return 0;
    }
    return all.get(run).simulated()
        ? -1
        : (int) all.subList(0, run).stream().filter(each -> !each.simulated()).count();
  }

  /** A mean run's seconds, given the sum over all; NaN if they are meaningless. */
  double seconds(double nanos) {
    return hasTimes() ? nanos / 1e9 / runCount() : Double.NaN;
  }

  /** Whether some time was left out, so that what lies between regions or calls is unknown. */
  boolean hasPauses() {
    return profile.spans().leaveSamplesOut();
  }

  int process(SpanTotal account) {
    return profile.contexts().get(account.context()).process();
  }

  int rank(SpanTotal account) {
    return profile.processes().get(process(account)).rank();
  }

  boolean isInRuntime(SpanTotal account) {
    return account.site().location() >= 0
        && isInRuntime(profile, profile.locations().get(account.site().location()));
  }

  static boolean isInRuntime(Profile profile, Location at) {
    return RuntimeFrames.isOpenMpRuntime(profile.modules().get(at.module()).path(), at.symbol());
  }

  /** Where a call was made. */
  Frame caller(SpanTotal account) {
    return frames.computeIfAbsent(
        account.site().location(),
        index ->
            index < 0
                ? Frame.named(CodeModule.UNKNOWN, CodeModule.UNKNOWN)
                : grouping.frame(profile.locations().get(index)));
  }

  /** Where a region stands: a body's first instruction may be of a routine that it inlines. */
  Frame body(SpanTotal account) {
    List<Frame> chain = grouping.chain(profile.locations().get(account.site().location()));
    return chain.get(chain.size() - 1);
  }

  /** Keeps the rows of the routine that was asked for, if one was. */
  public static <T> List<T> inRoutine(
      String routine, Dataset data, List<T> rows, Function<T, Frame> frame) {
    if (routine.isEmpty()) {
      return rows;
    }
    Predicate<Frame> wanted =
        Routines.named(
            routine,
            rows.stream().map(frame).distinct().toList(),
            data.profile().build().aliases());
    return rows.stream().filter(row -> wanted.test(frame.apply(row))).toList();
  }

  /** "solver.f90:12", or empty. */
  public static String position(Frame frame) {
    return frame.line() == 0 ? "" : OsText.baseName(frame.file()) + ":" + frame.line();
  }

  static String describe(Frame frame) {
    return frame.routine() + (frame.line() == 0 ? "" : " (" + position(frame) + ")");
  }

  /** The columns that say where in the source a row is. */
  static <T> void addPlace(Sheet<T> sheet, boolean forPeople, Function<T, Frame> frame) {
    sheet.key("routine", row -> Cell.of(frame.apply(row).routine()));
    if (forPeople) {
      sheet.key("line", row -> Cell.of(position(frame.apply(row))));
    } else {
      sheet.key("file", row -> Cell.of(frame.apply(row).file()));
      sheet.key("line", row -> Cell.ofLine(frame.apply(row).line()));
    }
  }

  /** What is the same to say of OpenMP and MPI. */
  List<Diagnostic> notes(String simulated) {
    List<Diagnostic> notes = new ArrayList<>();
    if (!hasTimes()) {
      notes.add(
          Diagnostic.warning(
              "Times and waits are left out: under the simulator they are meaningless. "
                  + simulated
                  + (profile.jobRank().isPresent()
                      ? " For times, record again without -dcache."
                      : " Add -repeat 1 for a timed native run beside it.")));
    } else if (hasPauses()) {
      notes.add(
          Diagnostic.note(
              "Regions and calls that began during a pause are left out, so the time outside them"
                  + " is unknown."));
    }
    return notes;
  }

  /** Times here are measured one by one, not sampled. */
  String basis() {
    return basis(List.of());
  }

  /** Of figures that rest on these regions. */
  String basis(List<TeamRecord> records) {
    return (hasTimes() ? "traced" : "simulated")
        + (records.stream().anyMatch(TeamRecord::isEstimated) ? ", estimated" : "")
        + (profile.isPartial() ? ", partial" : "");
  }

  AgentCost agentCost() {
    if (agentCost == null) {
      agentCost = AgentCost.of(this);
    }
    return agentCost;
  }
}
