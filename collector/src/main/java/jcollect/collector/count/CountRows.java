package jcollect.collector.count;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.SpanSite;
import jcollect.readers.recording.Recording;

/**
 * Files counts in a profile, under their spans' marks. They have no instruction, so they stand in
 * the module of the whole run, in a routine that is named after the innermost span.
 */
final class CountRows {
  private static final String OUTSIDE = "[in no span]";

  final Recording recording;
  private final Scaler scaler;
  private final long startNanos;
  private final int module;
  private final Map<List<Object>, Integer> locations = new HashMap<>();

  CountRows(Recording recording, Scaler scaler, long startNanos) {
    this.recording = recording;
    this.scaler = scaler;
    this.startNanos = startNanos;
    module = recording.writer().add(new CodeModule(CodeModule.WHOLE_RUN, ""));
  }

  /** The row of the whole command. */
  Scaler.Row row(int context) {
    return row(context, List.of(), List.of());
  }

  /** The row for a thread's counts within just those spans, outermost first. */
  Scaler.Row row(int context, List<SpanSite> within) {
    Frame innermost = Frame.named(OUTSIDE, OUTSIDE);
    for (SpanSite site : within) {
      if (site.kind().family() != SpanSite.Family.RUNTIME_MARK) {
        innermost = new Frame(site.name(), site.fullName(), site.file(), site.file(), 0, 0);
      }
    }
    return row(context, within, List.of(innermost));
  }

  private Scaler.Row row(int context, List<SpanSite> within, List<Frame> frames) {
    int marks = recording.paths().root(within, false);
    Scaler.Sink sink =
        (measure, events, nanos, estimated) -> {
          int stack = recording.paths().child(marks, location(frames, estimated));
          long time = (System.nanoTime() - startNanos) / 1000;
          long weight = events;
          // Many threads' time since the last reading may not fit one sample.
          for (long micros = nanos / 1000 + 1; micros > 0; micros -= Integer.MAX_VALUE) {
            int some = (int) Math.min(micros, Integer.MAX_VALUE);
            recording.writer().addSample(measure, context, stack, time, weight, some);
            weight = 0;
          }
        };
    return scaler.new Row(sink);
  }

  private int location(List<Frame> frames, boolean estimated) {
    int offset = estimated ? CodeModule.ESTIMATED : 0;
    return locations.computeIfAbsent(
        List.of(frames, offset),
        key -> recording.writer().add(new Location(module, offset, "", frames)));
  }
}
