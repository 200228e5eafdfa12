package jcollect.analysis.export;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Context;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.Unit;

/**
 * Chrome's trace format, for Perfetto. Each thread has a row for each kind of span, and one for the
 * stacks of the leading event; each process has the rates of all sampled events.
 */
public final class Trace implements Consumer<SampleBatch> {
  private static final int MAX_SAMPLES = 5_000_000;
  private static final int STEPS = 200;

  private final Export export;
  private final Profile profile;
  private final Measure lead;
  private final int run;
  private final IntArrayList measures = new IntArrayList();
  private final IntArrayList contexts = new IntArrayList();
  private final IntArrayList stacks = new IntArrayList();
  private final LongArrayList micros = new LongArrayList();
  private final LongArrayList weights = new LongArrayList();
  private final int[] exported;
  private final Set<String> notes = new LinkedHashSet<>();
  private long lastMicros;

  /** It must then be given the profile's samples. */
  public Trace(Export export) {
    this.export = export;
    profile = export.profile;
    lead = export.measures.get(export.lead);
    run = export.data.runs().of(lead).get(0);
    exported = new int[profile.measures().size()];
    Arrays.fill(exported, -1);
    for (int i = 0; i < export.measures.size(); i++) {
      exported[export.indexOf(i)] = export.measures.get(i).basis() == Basis.SAMPLED ? i : -1;
    }
  }

  @Override
  public void accept(SampleBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      // A profile that is still being written may have grown.
      if (exported[batch.measure(row)] >= 0
          && batch.stack(row) < profile.stacks().size()
          && isShown(batch.context(row))) {
        if (measures.size() == MAX_SAMPLES) {
          throw new UserError(
              "cannot export a trace",
              "it would have over "
                  + Numbers.whole(MAX_SAMPLES)
                  + " samples, which viewers cannot load",
              "choose a part with -from, -until, -thread or -event");
        }
        measures.add(exported[batch.measure(row)]);
        contexts.add(batch.context(row));
        stacks.add(batch.stack(row));
        micros.add(Math.max(0, batch.timeMicros(row)));
        weights.add(batch.weight(row));
        lastMicros = Math.max(lastMicros, batch.timeMicros(row));
      }
    }
  }

  /**
   * Keeps to the spans that touch a stretch of time. Returns what the user should know of the
   * result.
   */
  public Set<String> write(Writer out, long fromNanos, long toNanos) throws IOException {
    TraceEvents events = new TraceEvents(export, out);
    if (lead.basis() == Basis.SAMPLED && lastMicros > 0) {
      writeTimedStacks(events);
      writeRates(events);
    } else if (lead.basis() != Basis.TRACED || profile.spans().timeline().isEmpty()) {
      writeUntimedStacks(events);
    }
    if (lead.basis() != Basis.SIMULATED) {
      writeSpans(events, fromNanos, toNanos);
    }
    if (export.data.runs().of(lead).size() > 1 && lastMicros > 0) {
      notes.add("The trace is of the first run only.");
    }
    if (!profile.spans().clockDoubt().isEmpty()) {
      notes.add(profile.spans().clockDoubt());
    }
    events.finish();
    return notes;
  }

  private boolean isShown(int context) {
    Context thread = context < profile.contexts().size() ? profile.contexts().get(context) : null;
    return thread != null
        && export.data.selection().includes(thread)
        && !export.data.selection().isUnsampled(thread)
        && export.data.runs().ofProcess(thread.process()) == run;
  }

  private void writeSpans(TraceEvents events, long fromNanos, long toNanos) throws IOException {
    for (Span span : profile.spans().timeline()) {
      SpanSite site = profile.spans().sites().get(span.site());
      if (isShown(span.context()) && span.endNanos() >= fromNanos && span.startNanos() < toNanos) {
        events.span(
            events.track(
                span.context(), site.kind().isOnDevice() ? site.module() : site.kind().word()),
            site,
            span.startNanos(),
            span.endNanos());
      }
    }
    long unlisted = profile.spans().covers().stream().mapToLong(SpanCover::unlisted).sum();
    if (unlisted > 0) {
      notes.add(
          "The profile lists only the first spans, so the trace lacks "
              + Numbers.whole(unlisted)
              + " later ones. jprof elapsed has the totals of all.");
    }
  }

  private void writeTimedStacks(TraceEvents events) throws IOException {
    boolean isTime = lead.unit() == Unit.NANOSECONDS;
    Map<Integer, IntArrayList> rowsByContext = new TreeMap<>();
    for (int row :
        IndirectSort.mergesort(
            0, micros.size(), (a, b) -> Long.compare(micros.get(a), micros.get(b)))) {
      if (measures.get(row) == export.lead) {
        rowsByContext.computeIfAbsent(contexts.get(row), key -> new IntArrayList()).add(row);
      }
    }
    for (Map.Entry<Integer, IntArrayList> thread : rowsByContext.entrySet()) {
      int[] rows = thread.getValue().toArray();
      FlameChart chart =
          new FlameChart(
              export,
              events,
              events.track(
                  thread.getKey(),
                  export.leadLabel() + (isTime ? "" : "; widths are the time between samples")));
      long[] gaps =
          IntStream.range(1, rows.length)
              .mapToLong(i -> micros.get(rows[i]) - micros.get(rows[i - 1]))
              .toArray();
      long usual =
          Math.max(1, Arrays.stream(gaps).sorted().skip(gaps.length / 2).findFirst().orElse(1));
      for (int i = 0; i < rows.length; i++) {
        // After a long gap the thread has probably slept.
        long length =
            isTime
                ? weights.get(rows[i])
                : 1000 * Math.max(1, i == 0 || gaps[i - 1] > 2 * usual ? usual : gaps[i - 1]);
        chart.add(stacks.get(rows[i]), 1000 * micros.get(rows[i]) - length, length);
      }
      chart.finish();
    }
  }

  private void writeRates(TraceEvents events) throws IOException {
    long stepMicros = Math.max(10_000, lastMicros / STEPS + 1);
    Map<List<Integer>, long[]> series = new LinkedHashMap<>();
    Map<Integer, Integer> contextOfProcess = new HashMap<>();
    for (int row = 0; row < micros.size(); row++) {
      int context = contexts.get(row);
      List<Integer> key =
          List.of(
              contextOfProcess.computeIfAbsent(
                  profile.contexts().get(context).process(), process -> context),
              measures.get(row));
      series
              .computeIfAbsent(key, unseen -> new long[(int) (lastMicros / stepMicros) + 2])[
              (int) (micros.get(row) / stepMicros)] +=
          weights.get(row);
    }
    for (Map.Entry<List<Integer>, long[]> each : series.entrySet()) {
      int measure = each.getKey().get(1);
      double scale =
          export
                  .measures
                  .get(measure)
                  .unit()
                  .shown(export.data.coverage(export.indexOf(measure)).scale())
              * 1e6
              / (double) stepMicros;
      long[] sums = each.getValue();
      for (int step = 0; step < sums.length; step++) {
        if (step == 0 || sums[step] != sums[step - 1]) {
          events.counter(
              each.getKey().get(0),
              export.label(measure) + " per second",
              1000L * step * stepMicros,
              (double) sums[step] * scale);
        }
      }
    }
  }

  /**
   * With no clock, the stacks are laid side by side as in a flame graph, and the row's name says
   * so.
   */
  private void writeUntimedStacks(TraceEvents events) throws IOException {
    boolean isTime = lead.unit() == Unit.NANOSECONDS;
    String what =
        export.leadLabel() + "; NO TIMELINE" + (isTime ? "" : ", 1 ns stands for one event");
    Map<Integer, List<Export.Entry>> byContext = new TreeMap<>();
    export.forEach(
        entry -> byContext.computeIfAbsent(entry.context(), key -> new ArrayList<>()).add(entry));
    for (Map.Entry<Integer, List<Export.Entry>> thread : byContext.entrySet()) {
      FlameChart chart = new FlameChart(export, events, events.track(thread.getKey(), what));
      Map<String, List<Export.Entry>> byPath = new TreeMap<>();
      for (Export.Entry entry : thread.getValue()) {
        if (entry.values()[export.lead] > 0) {
          byPath
              .computeIfAbsent(
                  export.frames(entry.stack()).stream()
                      .map(export::name)
                      .collect(Collectors.joining("\0")),
                  key -> new ArrayList<>())
              .add(entry);
        }
      }
      for (List<Export.Entry> alike : byPath.values()) {
        chart.add(
            alike.get(0).stack(),
            -1,
            alike.stream().mapToLong(entry -> entry.values()[export.lead]).sum());
      }
      chart.finish();
    }
    notes.add(
        "The profile has no clock for "
            + export.leadLabel()
            + ", so the trace lays its stacks side by side as a flame graph does.");
  }
}
