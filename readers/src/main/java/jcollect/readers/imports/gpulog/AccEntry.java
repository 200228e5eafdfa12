package jcollect.readers.imports.gpulog;

import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.table.Figures;
import org.jspecify.annotations.Nullable;

/** One numbered line of timing data, with the figures under it. */
final class AccEntry {
  final SpanSite.Kind kind;
  final String name;
  final int line;
  final long calls;
  SpanTimes device = SpanTimes.NONE;
  SpanTimes host = SpanTimes.NONE;
  LaunchShape grid = LaunchShape.NONE;
  LaunchShape block = LaunchShape.NONE;

  private AccEntry(SpanSite.Kind kind, String name, int line, long calls) {
    this.kind = kind;
    this.name = name;
    this.line = line;
    this.calls = calls;
  }

  /** Reads "76: kernel launched 1000 times" and its like, in any layout; null for other text. */
  static @Nullable AccEntry of(String text) {
    int colon = text.indexOf(": ");
    long line = Figures.whole(text, 0);
    if (colon < 0
        || colon > 9
        || line < 0
        || line > Integer.MAX_VALUE
        || !Figures.isDigit(text, colon - 1)) {
      return null;
    }
    int count = colon + 2;
    while (count < text.length() && !Figures.isDigit(text, count)) {
      count++;
    }
    String words = text.substring(colon + 2, count).strip();
    int last = words.lastIndexOf(' ');
    long calls = Figures.whole(text, count);
    if (last < 0
        || calls < 0
        || !endsWithCount(text, count)
        || (!words.endsWith(":") && Figures.isDigit(text, text.length() - 1))) {
      return null;
    }
    String what = words.substring(0, last).strip();
    return switch (words.substring(last + 1)) {
      case "launched" ->
          what.endsWith("kernel")
              ? new AccEntry(SpanSite.Kind.KERNEL, what, (int) line, calls)
              : null;
      case "transfers:", "reached", "entered" ->
          what.startsWith("data copy")
              ? new AccEntry(
                  SpanSite.Kind.TRANSFER, what.substring("data ".length()), (int) line, calls)
              : new AccEntry(SpanSite.Kind.OPENACC, what, (int) line, calls);
      default -> null;
    };
  }

  private static boolean endsWithCount(String text, int count) {
    int end = text.length() - (text.endsWith(" times") ? 6 : text.endsWith(" time") ? 5 : 0);
    for (int at = count; at < end; at++) {
      if (text.charAt(at) > '9' || text.charAt(at) == ':') {
        return false;
      }
    }
    return true;
  }

  /**
   * The microseconds after "total=" or the like, as nanoseconds. The runtime prints 1 as a blank.
   */
  static long field(String text, String label) {
    int at = text.indexOf(label);
    if (at < 0) {
      return SpanTotal.UNKNOWN;
    }
    at += label.length();
    long micros = at == text.length() || text.charAt(at) == ' ' ? 1 : Figures.whole(text, at);
    return micros < 0 ? SpanTotal.UNKNOWN : 1000 * micros;
  }

  /** The times of a line, unless they are incomplete or cannot be those of this many calls. */
  @Nullable SpanTimes times(String text) {
    long total = field(text, "total=");
    long max = field(text, "max=");
    long min = field(text, "min=");
    long mean = field(text, "avg=");
    boolean fits = Math.abs(total / Math.max(1, calls) - mean) <= 1000;
    boolean once = text.indexOf("total=") == text.lastIndexOf("total=");
    return (total | max | min | mean) >= 0 && fits && once ? new SpanTimes(total, min, max) : null;
  }

  /** Reads "grid: [32x4094] block: [128]". */
  void takeShapes(String text) {
    byte[] bytes = Figures.bytes(text);
    grid = Figures.shape(bytes, text.indexOf('[') + 1, text.indexOf(']'));
    block = Figures.shape(bytes, text.lastIndexOf('[') + 1, text.lastIndexOf(']'));
  }
}
