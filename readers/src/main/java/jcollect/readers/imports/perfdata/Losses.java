package jcollect.readers.imports.perfdata;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.foreign.Destination;

/** What the kernel says that it failed to record. */
final class Losses {
  private static final int PERF_RECORD_MISC_LOST_SAMPLES_BPF = 1 << 15;

  final Map<String, Long> throttles = new LinkedHashMap<>();
  double records;
  long strays;
  long userStacks;
  private double countedAtEnd;
  private double byHardware;
  private double filtered;

  /**
   * A {@code PERF_RECORD_LOST_SAMPLES} has three writers. The kernel's tells of samples that the
   * hardware dropped. At the end, perf writes what a filter dropped, and counts once more what
   * found the rings full; it fills in only the counter's ID, and no thread or time.
   */
  void addSamples(ByteBuffer record, Header header) {
    double count = (double) Math.max(0, record.getLong(8));
    boolean perfsOwn = true;
    for (int at = 16; at + 8 <= record.limit(); at += 8) {
      perfsOwn &= record.getLong(at) == 0 || header.layoutById.containsKey(record.getLong(at));
    }
    if ((record.getShort(4) & PERF_RECORD_MISC_LOST_SAMPLES_BPF) != 0) {
      filtered += count;
    } else if (perfsOwn) {
      countedAtEnd += count;
    } else {
      byHardware += count;
    }
  }

  void explain(long kept, Destination to) {
    double inRings = Math.max(records, countedAtEnd);
    double taken = kept + inRings + byHardware + filtered;
    warn(
        "The kernel lost %,.0f samples or other records (%.1f%%), so the rows are too low. Lower"
            + " perf's -F, or raise its -m.",
        inRings, taken, to);
    warn(
        "The processor dropped %,.0f samples (%.1f%%), so the rows are too low. Record fewer"
            + " precise events at once.",
        byHardware, taken, to);
    warn(
        "perf's --filter left out %,.0f samples (%.1f%%). Totals, shares and ratios are of the"
            + " others only.",
        filtered, taken, to);
    warn(
        "The deferred callers of %,.0f samples (%.1f%%) are missing, so their stacks count as"
            + " truncated.",
        (double) userStacks, (double) kept, to);
    if (strays > 0) {
      to.add(
          Diagnostic.partial(
              strays + " samples belong to no event that the file describes, and are left out."));
    }
    throttles.forEach(
        (event, times) ->
            to.add(
                Diagnostic.warning(
                    "The kernel throttled "
                        + event
                        + " "
                        + (times == 1 ? "once" : times + " times")
                        + " for sampling too fast, so its rows may be too low. Lower perf's -F, or"
                        + " raise its -c.")));
  }

  private static void warn(String format, double count, double all, Destination to) {
    if (count > 0) {
      to.add(Diagnostic.warning(String.format(Locale.ROOT, format, count, 100 * count / all)));
    }
  }
}
