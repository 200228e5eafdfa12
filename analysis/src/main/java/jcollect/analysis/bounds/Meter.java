package jcollect.analysis.bounds;

import com.carrotsearch.hppc.IntLongHashMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.code.RunCode;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.MissCosts;
import jcollect.analysis.query.Row;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.SystemTime;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Roofs;

/** Gives the {@link Load} of any rows of one profile. */
public final class Meter {
  /** A time from fewer may well be wrong by a factor of two. */
  static final int FEWEST_SAMPLES = 10;

  private final ProfileReport report;
  private final Dataset data;
  private final MissCosts costs;
  private final RunCode code;
  private final Optional<Figure> clock;
  private final Map<String, Optional<Figure>> figures = new HashMap<>();

  /** A row, with its load. */
  public record Loaded(Row row, Load load) {}

  public Meter(ProfileReport report) {
    this.report = report;
    data = report.data();
    costs = new MissCosts(data);
    code = new RunCode(data);
    // A measured time is this machine's, and cannot be set against another's roofs.
    boolean isElsewhere = data.profile().run().simulation().options().contains("-cpu");
    clock =
        isElsewhere || data.countsLagTime()
            ? report.figure(Measure.MODEL_TIME)
            : report
                .usualLead()
                .time()
                .or(() -> report.figure("CPU_TIME"))
                .or(() -> report.figure("CPU_CLK_UNHALTED"));
  }

  public Dataset data() {
    return data;
  }

  public MissCosts costs() {
    return costs;
  }

  public RunCode code() {
    return code;
  }

  double figure(Counts counts, String name) {
    return figures
        .computeIfAbsent(name, report::figure)
        .map(figure -> figure.value(counts))
        .orElse(Double.NaN);
  }

  /** Cycles share out the CPU time of the run. */
  public double seconds(Counts counts) {
    if (clock.isEmpty() || clock.get().column().unit().equals("s")) {
      return clock.map(time -> time.value(counts)).orElse(Double.NaN);
    }
    double user =
        data.profile()
            .nativeEnding()
            .filter(Ending::hasCpuTimes)
            .map(end -> end.userNanos() / 1e9)
            .orElse(Double.NaN);
    return data.profile().spans().leaveSamplesOut()
        ? Double.NaN
        : user
            / data.divisor()
            * clock.get().value(counts)
            / clock.get().value(data.wholeCommand());
  }

  /** Whether the time is sampled, and these counts have too few samples to divide by. */
  boolean isCoarse(Counts counts) {
    return !isModelled()
        && clock.stream()
            .flatMapToInt(time -> Arrays.stream(time.measures()))
            .anyMatch(
                measure ->
                    !data.measures().get(measure).isExact()
                        && counts.samples(measure) < FEWEST_SAMPLES);
  }

  public boolean isModelled() {
    return clock.isPresent() && clock.equals(report.figure(Measure.MODEL_TIME));
  }

  /** As the column {@code time_basis} has it; empty without any time. */
  public String timeBasis() {
    return isModelled() ? "model" : Double.isNaN(seconds(data.total())) ? "" : "measured";
  }

  /** The time of the whole run that is reported on, with the kernel's. */
  public double runSeconds() {
    return seconds(data.total()) + SystemTime.ofProgram(data).orElse(0);
  }

  /** A row's part of the run: by time, or else by the leading event. */
  double share(Counts counts) {
    Figure by = clock.orElseGet(report::leadingEvent);
    return by.value(counts) / by.value(data.total());
  }

  /** The rows of a key of code that have at least a share of the run, largest first. */
  public List<Loaded> rows(Key key, double leastShare, int most) {
    Grouping.Placed placed =
        new Grouping(data, report.view().inlining(), report.view().routine()).placed(key);
    IdentityHashMap<Row, BitSet> locations = placed.locationsByRow();
    List<Row> rows =
        placed.rows().stream().filter(row -> share(row.counts()) > leastShare).toList();
    return Sorting.first(Sorting.largestFirst(rows, row -> share(row.counts())), most).stream()
        .map(row -> new Loaded(row, load(row.counts(), locations.getOrDefault(row, new BitSet()))))
        .toList();
  }

  /** Takes the instructions that the counts are of. */
  public Load load(Counts counts, BitSet locations) {
    return new Load(this, counts, code.mixOf(locations), threadsAt(locations));
  }

  private double threadsAt(BitSet locations) {
    if (data.selection().threadCount() <= 1) {
      return 1;
    }
    int measure = clock.orElseGet(report::leadingEvent).measures()[0];
    IntLongHashMap byThread = new IntLongHashMap();
    for (int cell = 0; cell < data.cells(); cell++) {
      if (locations.get(data.profile().stacks().get(data.stack(cell)).location())
          && data.includes(data.context(cell))) {
        byThread.addTo(data.runs().representative(data.context(cell)), data.weight(cell, measure));
      }
    }
    LongSummaryStatistics weights = Arrays.stream(byThread.values().toArray()).summaryStatistics();
    return weights.getSum() == 0 ? 1 : (double) weights.getSum() / (double) weights.getMax();
  }

  /** What a reader must know of the roofs. */
  public List<Diagnostic> caveats() {
    if (costs.roofs().isEmpty()) {
      return List.of(
          Diagnostic.note(
              "The profile does not say how fast its machine is, so nothing is set against a"
                  + " roof."));
    }
    Roofs roofs = costs.roofs().get();
    if (roofs.isDoubtful()) {
      return List.of(
          Diagnostic.warning(
              "The roofs are doubtful: the machine was busy when they were measured. Run jcollect"
                  + " -measure-machine on an idle one, and record again."));
    }
    return List.of(
        Diagnostic.note(
            roofs.measuredMillis() > 0
                ? "The roofs are those that -measure-machine found on the recording machine."
                : "The roofs are typical ones of "
                    + roofs.processor()
                    + ". For a machine's own, run jcollect -measure-machine there, and record"
                    + " again."));
  }
}
