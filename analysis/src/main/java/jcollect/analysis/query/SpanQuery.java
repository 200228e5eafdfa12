package jcollect.analysis.query;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import jcollect.events.profile.Amount;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Repetition;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/**
 * Selects from a dataset's span totals, and says of each total which run, rank and place in the
 * source it has. {@link SpanGroup} then filters, groups and sums a selection.
 */
public final class SpanQuery {
  /** The run of a total that does not count: one of a simulated run beside native ones. */
  public static final int NO_RUN = -1;

  private final Dataset data;
  private final Profile profile;
  private final Grouping frames;
  private final Map<Integer, List<Frame>> chains = new HashMap<>();

  /** By repetition, its number among the runs that count. */
  private final int[] runNumbers;

  public SpanQuery(Dataset data, Inlining inlining) {
    this.data = data;
    profile = data.profile();
    frames = new Grouping(data, inlining, "");
    List<Repetition> repetitions = profile.repetitions();
    runNumbers = new int[Math.max(1, repetitions.size())];
    int next = 0;
    for (int run = 0; run < repetitions.size() && hasTimes(); run++) {
      runNumbers[run] = repetitions.get(run).simulated() ? NO_RUN : next++;
    }
  }

  /** Whether the processes that are reported on have totals of a kind. */
  public static boolean has(Dataset data, SpanSite.Kind kind) {
    return !new SpanQuery(data, Inlining.USER).of(kind).isEmpty();
  }

  /** The same, with times that are of the whole of native runs. */
  public static boolean hasTimed(Dataset data, SpanSite.Kind kind) {
    return data.hasClock() && data.profile().spans().limit().isEmpty() && has(data, kind);
  }

  public Dataset data() {
    return data;
  }

  public Profile profile() {
    return profile;
  }

  /** The totals of the processes that are reported on, in every run, the simulated one too. */
  public SpanGroup of(SpanSite.Kind kind) {
    return select(total -> total.site().kind() == kind);
  }

  /** Likewise, of several kinds. */
  public SpanGroup of(SpanSite.Family family) {
    return select(total -> total.site().kind().family() == family);
  }

  private SpanGroup select(Predicate<SpanTotal> wanted) {
    return group(profile.spans().totals())
        .where(total -> wanted.test(total) && data.selection().includesProcess(process(total)));
  }

  /** Takes any totals whose contexts and locations are this profile's. */
  public SpanGroup group(List<SpanTotal> totals) {
    return new SpanGroup(this, totals);
  }

  /** False if all ran under a simulator that has no clock. */
  public boolean hasTimes() {
    return data.hasClock();
  }

  /** How many runs figures are the mean of: the native ones, or else the simulated one. */
  public int runCount() {
    return Math.max(1, data.runs().nativeCount());
  }

  /** From 0 among the runs that count, or {@link #NO_RUN}. */
  public int run(SpanTotal total) {
    return runOf(total.context());
  }

  /** The same of a context. */
  public int runOf(int context) {
    int run = data.runs().ofProcess(profile.contexts().get(context).process());
    return run == Runs.UNFINISHED ? NO_RUN : runNumbers[run];
  }

  /** A mean run's seconds, given the nanoseconds of all; NaN if they are meaningless. */
  public double seconds(double nanos) {
    return hasTimes() ? nanos / 1e9 / runCount() : Double.NaN;
  }

  /** A mean run's amount in its own unit, given a total of all runs; NaN if it is unknown. */
  public double mean(SpanTotal total, Amount amount) {
    long value = total.get(amount);
    if (!amount.isKnown(value)) {
      return Double.NaN;
    }
    return amount.isAdditive() ? (double) value / runCount() : (double) value;
  }

  public int process(SpanTotal total) {
    return profile.contexts().get(total.context()).process();
  }

  /** -1 for a process that is no rank. */
  public int rank(SpanTotal total) {
    return profile.processes().get(process(total)).rank();
  }

  /** Where in the source a total's site stands. */
  public Frame place(SpanTotal total) {
    SpanSite site = total.site();
    if (site.location() < 0) {
      return site.kind().family() == SpanSite.Family.RUNTIME
          ? Frame.named(CodeModule.UNKNOWN, CodeModule.UNKNOWN)
          : site.place();
    }
    List<Frame> chain = chains.get(site.location());
    if (chain == null) {
      chain = frames.chain(profile.locations().get(site.location()));
      chains.put(site.location(), chain);
    }
    // The first instruction of a region's body may be of a routine that it inlines.
    return chain.get(site.kind().isOfRegion() ? chain.size() - 1 : 0);
  }

  /** What is equal for the totals that a key puts together. */
  Object identity(Key key, SpanTotal total) {
    SpanSite site = total.site();
    return switch (key) {
      case TOTAL -> "";
      case CALL, WAIT -> site.name();
      case ROUTINE, LINE -> {
        Frame at = place(total);
        yield key == Key.LINE
            ? List.of(at.fullName(), at.file(), at.line())
            : List.of(at.fullName(), at.routineFile());
      }
      case FILE -> place(total).file();
      case REGION -> site.as(SpanSite.Kind.PARALLEL);
      // One line may have several directives.
      case KERNEL ->
          List.of(
              site.kind(),
              site.name(),
              site.place(),
              site.kind() == SpanSite.Kind.OPENACC ? site.origin() : "");
      case SPAN -> site;
      case SIZE, PEER -> site.index();
      case DEVICE -> site.device();
      case STREAM -> site.stream();
      case THREAD -> data.runs().representative(total.context());
      case PROCESS -> profile.contexts().get(data.runs().representative(total.context())).process();
      case RANK -> rank(total);
      case LOOP, MODULE, ARRAY -> throw new IllegalArgumentException("spans have no " + key.word());
    };
  }
}
