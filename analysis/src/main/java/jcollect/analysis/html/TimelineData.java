package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Context;
import jcollect.events.profile.Limit;
import jcollect.events.profile.SampleBatch;

/**
 * The samples and spans of the first native run, with their times. A sample names a site, which is
 * its rows by line and by loop and its node among the calls, so that a range can be summed again.
 */
final class TimelineData implements Consumer<SampleBatch> {
  private static final int MOST_SAMPLES = 1_100_000;
  private static final int MOST_SPANS = 200_000;

  private final Dataset data;
  private final CodeData code;
  private final ThreadData threads;
  private final Optional<CallData> calls;
  private final int run;
  private final int measureCount;
  private final boolean[] timed;
  private final long stride;

  /** By context: its row among the threads, or -1 if it is not of this run. */
  private final int[] laneOf;

  /** By stack: 1 more than its site. */
  private final int[] siteOf;

  private final LongIntHashMap siteNumbers = new LongIntHashMap();
  private final Ints sites = new Ints();
  private final Ints measures = new Ints();
  private final Ints lanes = new Ints();
  private final Ints sampleSites = new Ints();
  private final Ints steps = new Ints();
  private final Ints weights = new Ints();
  private final Ints observations = new Ints();
  private final Held[] held;
  private final long[] weightByMeasure;
  private long lastMicros;
  private long endMicros;
  private long startMicros = Long.MAX_VALUE;

  /** The samples of one thread and measure that the next one kept will stand for. */
  private static final class Held {
    long weight;
    long observations;
    long micros;
    int stack;
  }

  TimelineData(Dataset data, CodeData code, ThreadData threads, Optional<CallData> calls) {
    this.data = data;
    this.code = code;
    this.threads = threads;
    this.calls = calls;
    measureCount = data.measures().size();
    timed = new boolean[measureCount];
    int first = data.profile().run().isSimulated() ? -1 : 0;
    long samples = 0;
    for (int i = 0; i < measureCount; i++) {
      List<Integer> runs = data.runs().of(data.measures().get(i));
      timed[i] = data.measures().get(i).basis() != Basis.SIMULATED && !runs.isEmpty();
      if (timed[i]) {
        first = runs.get(0);
        samples += data.total().samples(i) / runs.size();
      }
    }
    run = first;
    stride = 1 + samples / MOST_SAMPLES;
    List<Context> contexts = data.profile().contexts();
    laneOf = new int[contexts.size()];
    Arrays.setAll(laneOf, i -> isOfThisRun(i) ? threads.rowOf(i) : -1);
    siteOf = new int[data.profile().stacks().size()];
    held = new Held[threads.rows.size() * measureCount];
    Arrays.setAll(held, i -> new Held());
    weightByMeasure = new long[measureCount];
  }

  private boolean isOfThisRun(int context) {
    Context thread = data.profile().contexts().get(context);
    return run >= 0
        && data.selection().includes(thread)
        && !data.selection().isUnsampled(thread)
        && data.runs().ofProcess(thread.process()) == run;
  }

  /**
   * The simulator's clock says nothing of the program, and counts have only the time of their
   * reading.
   */
  boolean hasClock() {
    return run >= 0 && !data.profile().hasOnlyTotals();
  }

  @Override
  public void accept(SampleBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      int measure = batch.measure(row);
      int context = batch.context(row);
      // A profile that is still being written may have grown.
      if (context < laneOf.length
          && laneOf[context] >= 0
          && batch.stack(row) < siteOf.length
          && timed[measure]) {
        int index = laneOf[context] * measureCount + measure;
        Held some = held[index];
        some.weight += batch.weight(row);
        some.observations += batch.observations(row);
        some.micros = batch.timeMicros(row);
        some.stack = batch.stack(row);
        if (stride == 1 || some.observations >= stride) {
          release(index);
        }
      }
    }
  }

  private void release(int index) {
    Held some = held[index];
    if (some.weight > 0 && site(some.stack) >= 0) {
      measures.add(index % measureCount);
      lanes.add(index / measureCount);
      sampleSites.add(site(some.stack));
      steps.add(some.micros - lastMicros);
      weights.add(some.weight);
      observations.add(some.observations);
      weightByMeasure[index % measureCount] += some.weight;
      lastMicros = some.micros;
      startMicros = Math.min(startMicros, lastMicros);
      endMicros = Math.max(endMicros, lastMicros);
    }
    some.weight = 0;
    some.observations = 0;
  }

  /** A site is written as its line, its node, and then how many loops and which. */
  private int site(int stack) {
    if (siteOf[stack] == 0) {
      int location = data.profile().stacks().get(stack).location();
      int[] line = code.lines.rowsAt(location);
      int[] loops = code.loops.rowsAt(location);
      int node = calls.isPresent() ? calls.get().nodeOf(stack) : 0;
      // Code that is inlined in several loops has one line, so it is known by its instruction.
      boolean inlined = data.profile().locations().get(location).frames().size() > 1;
      long place = inlined || line.length == 0 ? ~location : line[0];
      long key = (place << 32) | node;
      if (line.length > 0 && siteNumbers.putIfAbsent(key, siteNumbers.size() + 1)) {
        sites.add(line[0]);
        sites.add(node);
        sites.add(loops.length);
        Arrays.stream(loops).forEach(sites::add);
      }
      siteOf[stack] = siteNumbers.get(key);
    }
    return siteOf[stack] - 1;
  }

  /** Absent if nothing has a time. */
  Optional<Map<String, Object>> describe(Referents referents, List<String> thinned) {
    IntStream.range(0, held.length).forEach(this::release);
    SpanData spans = new SpanData(data, threads, this::isOfThisRun, MOST_SPANS);
    boolean hasSamples = endMicros > startMicros;
    if ((!hasSamples && spans.isEmpty()) || data.profile().hasOnlyTotals()) {
      return Optional.empty();
    }
    List<String> rangeNotes = new ArrayList<>();
    if (stride > 1) {
      rangeNotes.add(
          "The timeline keeps 1 sample in "
              + stride
              + ", each with the weight of those left out, so a"
              + " range's figures are rougher. The whole run's are exact.");
    }
    if (data.runs().count() > 1) {
      rangeNotes.add(
          "The timeline, and any range chosen on it, are of the first native run alone.");
    }
    List<String> notes = new ArrayList<>(spans.notes());
    notes.addAll(rangeNotes);
    thinned.addAll(notes);
    Limit part = data.profile().spans().limit();
    List<Double> scales = new ArrayList<>();
    for (int i = 0; i < measureCount; i++) {
      scales.add(
          timed[i] && hasSamples
              ? timedValue(i) / (double) Math.max(1, weightByMeasure[i])
              : Double.NaN);
    }
    return Optional.of(
        object(
            "start",
            part.fromNanos() / 1e9,
            "end",
            Math.min(part.toNanos() / 1e9, Math.max(endMicros / 1e6, spans.endSeconds())),
            "scales",
            scales,
            "notes",
            notes,
            "rangeNotes",
            rangeNotes,
            "sites",
            sites,
            "measure",
            measures,
            "lane",
            lanes,
            "site",
            sampleSites,
            "step",
            steps,
            "weight",
            weights,
            "observations",
            observations,
            "spans",
            spans.describe(referents)));
  }

  /** The first run's total of a measure, less what was not sampled and so has no time. */
  private double timedValue(int measure) {
    return data.valuesByRun(data.total(), measure)[0]
        - threads.rows.stream()
            .filter(
                row ->
                    data.selection().isUnsampled(row.context()) && row.counts().weight(measure) > 0)
            .mapToDouble(row -> data.valuesByRun(row.counts(), measure)[0])
            .sum();
  }
}
