package jcollect.analysis.export;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Draws one thread's stacks along a row, joining neighbours that share frames. */
final class FlameChart {
  private final Export export;
  private final TraceEvents events;
  private final TraceEvents.Track track;
  private final List<Export.Site> open = new ArrayList<>();
  private final BitSet marked = new BitSet();
  private long endNanos;

  FlameChart(Export export, TraceEvents events, TraceEvents.Track track) {
    this.export = export;
    this.events = events;
    this.track = track;
  }

  /**
   * A stack keeps its length: it starts later if the one before is not over, and sooner if that
   * leaves only a small gap.
   */
  void add(int stack, long startNanos, long lengthNanos) throws IOException {
    List<Export.Site> frames = export.frames(stack);
    boolean adjoins = startNanos - endNanos < lengthNanos / 2;
    int shared = 0;
    while (adjoins
        && shared < Math.min(open.size(), frames.size())
        && export.name(open.get(shared)).equals(export.name(frames.get(shared)))) {
      shared++;
    }
    // speedscope takes a beginning and an end that look alike, at one moment, for an empty frame.
    String first = shared < frames.size() ? export.name(frames.get(shared)) : "";
    boolean namesake =
        adjoins
            && open.subList(shared, open.size()).stream().map(export::name).anyMatch(first::equals);
    closeTo(shared);
    marked.set(shared, namesake);
    endNanos = adjoins ? endNanos : startNanos;
    for (Export.Site site : frames.subList(shared, frames.size())) {
      events.frame(true, track, site, marked.get(open.size()) ? open.size() : -1, endNanos);
      open.add(site);
    }
    endNanos += lengthNanos;
  }

  void finish() throws IOException {
    closeTo(0);
  }

  private void closeTo(int depth) throws IOException {
    while (open.size() > depth) {
      int last = open.size() - 1;
      events.frame(false, track, open.remove(last), marked.get(last) ? last : -1, endNanos);
      marked.clear(last);
    }
  }
}
