package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.query.Coverage;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.Names;
import jcollect.events.catalog.ProcessorModel;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Simulation;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;

/** What a reader must know before believing a profile's figures. */
public final class Caveats {
  private static final int FEW_SAMPLES = 30;
  private static final double NOTABLE_GAP = 0.1;
  private static final double LARGE_GAP = 0.3;

  private final Dataset data;
  private final Profile profile;
  private final List<Diagnostic> found = new ArrayList<>();

  private Caveats(Dataset data) {
    this.data = data;
    this.profile = data.profile();
  }

  /** What went wrong while recording. */
  public static List<Diagnostic> ofRecording(Dataset data) {
    Caveats caveats = new Caveats(data);
    caveats.addRecording();
    return caveats.found;
  }

  /** Everything, gravest first, given the leading measure and the rows by routine. */
  static List<Diagnostic> all(Dataset data, int lead, List<Row> routines) {
    Caveats caveats = new Caveats(data);
    caveats.addRecording();
    if (data.profile().run().isSimulated() && !data.profile().run().isImported()) {
      caveats.addSimulation();
    }
    if (data.profile().hasOnlyTotals()) {
      caveats.found.addAll(CountCaveats.of(data));
    } else if (data.runs().nativeCount() > 0 && data.selection().processCount() > 0) {
      caveats.addSampling(lead);
    }
    caveats.found.addAll(BuildCaveats.all(data, lead, routines));
    caveats.found.sort((a, b) -> a.level().compareTo(b.level()));
    return caveats.found;
  }

  private void addRecording() {
    found.addAll(profile.diagnostics());
    if (!profile.spans().limit().isEmpty()) {
      note("Rows and shares are of one part of the run: " + profile.spans().limit().words() + ".");
    }
    if (data.selection().processCount() == 0 && !data.program().isEmpty() && !profile.isPartial()) {
      String remedy =
          profile.run().isSimulated()
              ? "Name one of those with -exe, or leave -exe out. (A static program that is started"
                  + " by a static one is out of reach: put jcollect inside the wrapper.)"
              : "They were recorded too: choose one with jprof -exe NAME.";
      warn(
          "-exe "
              + data.program()
              + " never ran. What did: "
              + data.selection().programsThatRan()
              + ". "
              + remedy);
    }
    for (int i = 0; i < data.measures().size() && !profile.hasOnlyTotals(); i++) {
      String name = data.measures().get(i).name();
      Coverage coverage = data.coverage(i);
      if (data.runs().of(data.measures().get(i)).isEmpty()) {
        warn("The simulated run did not finish, so there are no simulated counts.");
      } else if (coverage.neverRan()) {
        warn(
            name
                + " was not counted: it never got a counter. Record fewer events at once, or for"
                + " longer.");
      } else if (!coverage.missedCores().isEmpty()) {
        warn(
            name
                + " was not counted on "
                + Names.list(coverage.missedCores(), "or")
                + ", so it covers "
                + Numbers.percent(coverage.share())
                + " of the run. "
                + (coverage.missedCores().contains(Total.OTHER_PROCESSORS)
                    ? "The rank left those that it was bound to: bind it before jcollect starts."
                    : "Keep to one kind of core with taskset."));
      }
      long kept = data.wholeCommand().samples(i);
      if (coverage.lostSamples() > 0) {
        warn(
            missingSamples(coverage.lostSamples(), kept, name)
                + " were lost to full buffers, so its rows are too low. Raise -interval or its"
                + " period.");
      }
      if (dropsSamples(i)) {
        warn(
            missingSamples(coverage.droppedSamples(), kept, name)
                + " were discarded by the kernel or the processor, so its rows are too low.");
      }
      if (coverage.throttles() > 0) {
        warn(
            "The kernel throttled "
                + name
                + " "
                + Numbers.of(coverage.throttles(), "time")
                + " for sampling too fast, so its rows and its counted total may be too low. Raise"
                + " -interval or its period.");
      }
    }
  }

  private void addSimulation() {
    Simulation simulation = profile.run().simulation();
    if (simulation.model().isEmpty()) {
      note(
          "Simulated counts are exact for a model: LRU caches with no prefetching and no coherence,"
              + " private to each thread but for the last level, which a process's threads share."
              + " Hardware hides many such misses, and the model says nothing of time.");
    } else {
      note(
          (data.hasEstimates()
                  ? "Instructions are counted exactly. Misses are estimates for a model of the"
                      + " processor, from windows of the run: intervals are 95%, but know nothing"
                      + " of a phase that no window met. -engine simulate is exact."
                  : "Simulated counts are exact for a model of the processor, and are not"
                      + " measurements.")
              + " A miss is any line that had to be fetched; an exposed one is a miss that no"
              + " prefetch had covered.");
    }
    if (data.countsLagTime()) {
      warn(
          "The simulated counts cover less of the run than CPU_TIME does, since their latest"
              + " estimates were not written. Do not set one against the other.");
    }
    if (data.isTimedBetweenWindows()) {
      note(
          "CPU_TIME is sampled while the program's instructions are only counted, and scaled for"
              + " the windows. Counting makes code with many calls and branches look slower than it"
              + " is; -time alone has no such cost.");
      if (!profile.spans().totals().isEmpty()) {
        note(
            "The times of calls, regions and waits leave out what the simulator took, so they are a"
                + " little rough, and those of single instances more so. The timeline has it all.");
      }
    }
    if (data.findMeasure(Measure.MODEL_TIME).isPresent()) {
      boolean couldMeasure =
          simulation.speedsMeasuredMillis() == 0 && !simulation.options().contains("-cpu");
      note(
          "MODEL_TIME is the model's estimate for user code, and no clock has measured it."
              + (couldMeasure
                  ? " It uses typical speeds: run jcollect -measure-machine once, for this"
                      + " machine's."
                  : ""));
    }
    if (simulation.model().equals(ProcessorModel.GENERAL)) {
      note(
          "No model of this processor was used, so these are assumed: LRU caches, prefetching of"
              + " strides up to 2 KB and of 16 streams within 4 KB, and a core of middling width."
              + " Choose a near one with -cpu.");
    }
    List<String> assumed =
        profile.run().simulatedCaches().stream()
            .filter(level -> level.origin() == CacheLevel.Origin.ASSUMED)
            .map(CacheLevel::spelling)
            .toList();
    if (!assumed.isEmpty()) {
      note(
          "The kernel does not give every size, so "
              + Names.list(assumed, "and")
              + (assumed.size() == 1 ? " is" : " are")
              + " assumed. Give your processor's with -cache.");
    }
  }

  private void addSampling(int lead) {
    Measure leading = data.measures().get(lead);
    long samples = data.total().samples(lead);
    if (samples < FEW_SAMPLES
        && (samples > 0 || data.total().weight(lead) <= data.unsampled().weight(lead))
        && !leading.isExact()
        && !leading.isEstimated()
        && !data.coverage(lead).neverRan()
        && !missesUserTime(lead)
        && !missesManyPeriods(lead)) {
      warn(
          (profile.spans().leaveSamplesOut() ? "This part of the run" : "The run")
              + " was too short to sample: "
              + leading.name()
              + " has "
              + Numbers.of(samples, "sample")
              + ". Run it for longer, or lower "
              + (profile.run().isImported()
                  ? "the sampling period."
                  : leading.period() == 0 || leading.unit() == Unit.NANOSECONDS
                      ? "-interval."
                      : "the event's period."));
    }
    explainUnsampled(lead);
    List<String> multiplexed = new ArrayList<>();
    List<String> skidding = new ArrayList<>();
    Map<String, List<String>> byCaveat = new LinkedHashMap<>();
    for (int i = 0; i < data.measures().size(); i++) {
      Measure measure = data.measures().get(i);
      if (data.coverage(i).isMultiplexed()) {
        multiplexed.add(measure.name() + " " + Numbers.percent(data.coverage(i).share()));
      }
      if (measure.skids()) {
        skidding.add(measure.name());
      }
      if (!measure.caveat().isEmpty()) {
        byCaveat.computeIfAbsent(measure.caveat(), text -> new ArrayList<>()).add(measure.name());
      }
      compareWithCounted(i);
    }
    if (!multiplexed.isEmpty()) {
      warn(
          "Events took turns on the counters (multiplexing), and are scaled up from this coverage: "
              + String.join(", ", multiplexed)
              + ". Intervals leave that error out; record fewer events to avoid it.");
    }
    if (!skidding.isEmpty()) {
      note(
          "Samples of "
              + Names.list(skidding, "and")
              + " skid: they may land some instructions after their cause, so trust loops more than"
              + " single lines.");
    }
    byCaveat.forEach((text, names) -> note(Names.list(names, "and") + ": " + text));
    if (leading.basis() == Basis.SAMPLED
        && data.total().weight(lead) < data.wholeCommand().weight(lead)) {
      double others = 1 - data.total().weight(lead) / (double) data.wholeCommand().weight(lead);
      note(
          (profile.run().isImported()
                  ? "The recording's other "
                  : "Counted totals cover the whole command. Its other ")
              + (data.selection().thread().isPresent() ? "threads" : "programs")
              + ", left out of the rows, had "
              + Numbers.percent(others)
              + " of the sampled "
              + leading.name()
              + ".");
    }
  }

  /** Fewer are within sampling error. */
  private boolean dropsSamples(int index) {
    return data.coverage(index).droppedSamples()
        > Math.sqrt((double) data.wholeCommand().samples(index));
  }

  private boolean lacksSamples(int index) {
    return data.coverage(index).lostSamples() > 0 || dropsSamples(index);
  }

  /** Lost samples are in that row too, but have a warning of their own. */
  private void explainUnsampled(int index) {
    Measure measure = data.measures().get(index);
    double share = data.value(data.unsampled(), index) / data.value(data.wholeCommand(), index);
    if (share > NOTABLE_GAP && missesManyPeriods(index) && !lacksSamples(index)) {
      warn(
          "Samples account for "
              + Numbers.percent(1 - share)
              + " of "
              + measure.name()
              + ", and the rest is the row "
              + CodeModule.NOT_SAMPLED
              + ". It fell in threads or processes shorter than "
              + (measure.period() == 0 || measure.unit() == Unit.NANOSECONDS
                  ? "the interval. Lower -interval."
                  : "its period. Lower that."));
    }
  }

  /** The counter's own total is the witness that tells whether the samples are all there. */
  private void compareWithCounted(int index) {
    Measure measure = data.measures().get(index);
    double counted = RunFacts.counted(measure, data.coverage(index)).orElse(0.0);
    double sampled = data.value(data.wholeCommand(), index);
    double gap = counted - sampled;
    double perSample = data.evidence(data.wholeCommand(), index).eventsPerSample();
    if (profile.ending().isEmpty()
        || profile.spans().leaveSamplesOut()
        || !(gap > NOTABLE_GAP * counted)
        || gap < 10 * perSample
        || lacksSamples(index)) {
      return;
    }
    String start =
        "Samples account for "
            + Numbers.percent(sampled / counted)
            + " of the counted "
            + measure.name()
            + ". ";
    if (missesUserTime(index)) {
      warn(
          start
              + "User time is missing too: it ran in threads or processes shorter than the"
              + " interval, so the shares of the others are too high. Lower -interval.");
    } else if (measure.unit() == Unit.NANOSECONDS) {
      note(start + "The rest is time in the kernel, or in threads shorter than the interval.");
    } else {
      warn(
          start
              + "The rest fell in threads shorter than its period, or the counter's interrupts came"
              + " late or not at all.");
    }
  }

  /** Whether more went unsampled than the end of a short run explains. */
  private boolean missesManyPeriods(int index) {
    long period = data.measures().get(index).period();
    long samples = data.wholeCommand().samples(index);
    long rest = data.unsampled().weight(index);
    return period > 0
        ? rest > FEW_SAMPLES * (double) period
        : samples > 0
            && rest > FEW_SAMPLES * (double) (data.wholeCommand().weight(index) - rest) / samples;
  }

  /** Whether sampled time falls well short of the user time that the kernel charged the command. */
  private boolean missesUserTime(int index) {
    Measure measure = data.measures().get(index);
    double user = profile.ending().map(Ending::leastUserNanos).orElse(0.0);
    double missing = user - 1e9 * data.value(data.wholeCommand(), index);
    return measure.unit() == Unit.NANOSECONDS
        && measure.scope() != Scope.KERNEL
        && !profile.spans().leaveSamplesOut()
        && missing > LARGE_GAP * user
        && missing > FEW_SAMPLES * (double) measure.period();
  }

  private static String missingSamples(long missing, long kept, String event) {
    String share = Numbers.percent(missing / (double) (missing + kept));
    return Numbers.of(missing, "sample") + " of " + event + " (" + share + ")";
  }

  private void warn(String text) {
    if (!found.contains(Diagnostic.warning(text))) {
      found.add(Diagnostic.warning(text));
    }
  }

  private void note(String text) {
    found.add(Diagnostic.note(text));
  }
}
