package jcollect.count;

import java.util.List;
import jcollect.profile.CodeModule;
import jcollect.profile.SpanSite;
import jcollect.record.FileIdentity;
import jcollect.record.MappedCode;
import jcollect.record.Recording;

/** Files counts in a profile: at the place that stands for the whole run, under spans' marks. */
final class CountRows {
  final Recording recording;
  private final Scaler scaler;
  private final long startNanos;
  private final int counted;
  private final MappedCode wholeRun;

  CountRows(Recording recording, Scaler scaler, long startNanos) {
    this.recording = recording;
    this.scaler = scaler;
    this.startNanos = startNanos;
    wholeRun = recording.code(FileIdentity.special(CodeModule.WHOLE_RUN), 0);
    counted = recording.location(wholeRun, 0);
  }

  /** The row for a context's counts within just those spans. */
  Scaler.Row row(int context, List<SpanSite> within) {
    int marks = recording.paths().root(within, false);
    return scaler
    .new Row(
        (measure, events, nanos, estimated) -> {
          int place = estimated ? recording.location(wholeRun, CodeModule.ESTIMATED) : counted;
          int stack = recording.paths().child(marks, place);
          long time = (System.nanoTime() - startNanos) / 1000;
          long weight = events;
          // Many threads' time since the last reading may not fit one sample.
          for (long micros = nanos / 1000 + 1; micros > 0; micros -= Integer.MAX_VALUE) {
            int some = (int) Math.min(micros, Integer.MAX_VALUE);
            recording.writer().addSample(measure, context, stack, time, weight, some);
            weight = 0;
          }
        });
  }
}
