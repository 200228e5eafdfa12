package jcollect.analysis.elapsed;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;

/** The spans of the timeline, cut to a part of the run. */
final class ClippedSpans {
  private final Dataset data;
  private final Map<List<Integer>, SpanTotal> totals = new LinkedHashMap<>();

  /** By site and run, the stretches of time in which any thread was inside. */
  private final Map<List<Integer>, Stretches> covers = new HashMap<>();

  /** Stretches of time that do not overlap, as ends by starts. */
  private static final class Stretches {
    final NavigableMap<Long, Long> ends = new TreeMap<>();

    void add(long start, long end) {
      Map.Entry<Long, Long> before = ends.floorEntry(start);
      long from = before != null && before.getValue() >= start ? before.getKey() : start;
      Map<Long, Long> joined = ends.subMap(from, true, end, true);
      long to = joined.values().stream().reduce(end, Math::max);
      joined.clear();
      ends.put(from, to);
    }
  }

  /** Takes the sites that the timeline does not list in full, and adds those that depend on one. */
  ClippedSpans(Dataset data, Part part, BitSet unlisted) {
    this.data = data;
    Spans spans = data.profile().spans();
    BitSet region = Part.named(spans, part.region());
    if (region.intersects(unlisted)) {
      unlisted.set(0, spans.sites().size());
    }
    Map<Integer, Stretches> windows = new HashMap<>();
    for (Span span : spans.timeline()) {
      long start =
          region.isEmpty() ? part.fromNanos() : Math.max(span.startNanos(), part.fromNanos());
      long end = region.isEmpty() ? part.toNanos() : Math.min(span.endNanos(), part.toNanos());
      if ((region.isEmpty() || region.get(span.site())) && start < end) {
        windows.computeIfAbsent(process(span), key -> new Stretches()).add(start, end);
      }
    }
    for (Span span : spans.timeline()) {
      Stretches window = windows.get(process(span));
      if (window != null
          && !spans.sites().get(span.site()).kind().isOnDevice()
          && !unlisted.get(span.site())
          && data.includes(span.context())) {
        clip(span, window.ends);
      }
    }
  }

  private int process(Span span) {
    return data.profile().contexts().get(span.context()).process();
  }

  private void clip(Span span, NavigableMap<Long, Long> window) {
    Long first = window.floorKey(span.startNanos());
    long length = 0;
    for (Map.Entry<Long, Long> stretch :
        window.subMap(first == null ? span.startNanos() : first, span.endNanos()).entrySet()) {
      long start = Math.max(span.startNanos(), stretch.getKey());
      long end = Math.min(span.endNanos(), stretch.getValue());
      if (start < end) {
        length += end - start;
        covers
            .computeIfAbsent(
                List.of(span.site(), data.runs().ofProcess(process(span))), key -> new Stretches())
            .add(start, end);
      }
    }
    if (length > 0) {
      SpanSite site = data.profile().spans().sites().get(span.site());
      totals.merge(
          List.of(span.site(), span.context()),
          SpanTotal.ofSpan(site, span.context(), span.startNanos(), span.endNanos())
              .with(
                  List.of(Amount.SUM, Amount.MIN, Amount.MAX, Amount.INSIDE),
                  length,
                  length,
                  length,
                  length),
          SpanTotal::plus);
    }
  }

  Collection<SpanTotal> totals() {
    return totals.values();
  }

  /** By site, the nanoseconds over all runs in which any thread was inside. */
  Map<Integer, Long> covered() {
    Map<Integer, Long> covered = new HashMap<>();
    covers.forEach(
        (key, stretches) ->
            stretches.ends.forEach(
                (start, end) -> covered.merge(key.get(0), end - start, Long::sum)));
    return covered;
  }
}
