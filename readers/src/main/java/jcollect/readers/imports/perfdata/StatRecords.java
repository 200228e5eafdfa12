package jcollect.readers.imports.perfdata;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.Ending;
import jcollect.readers.imports.perfstat.Count;
import jcollect.readers.imports.perfstat.CountedRun;
import jcollect.readers.perf.SampleLayout;

/**
 * The counts that {@code perf stat record} saves. A counter's later reading includes its earlier
 * ones.
 */
final class StatRecords {
  private static final int MAX_COUNTERS = 1 << 20;

  private record Counter(int event, int cpu, int thread) {}

  private final Map<Counter, long[]> readings = new HashMap<>();

  void add(ByteBuffer record, Header header) {
    SampleLayout layout = header.layoutById.get(record.getLong(8));
    if (layout == null) {
      throw new Damaged("a count belongs to no event");
    } else if (readings.size() > MAX_COUNTERS) {
      throw new Damaged("it has over " + MAX_COUNTERS + " counters");
    }
    readings.put(
        new Counter(layout.measure(), record.getInt(16), record.getInt(20)),
        new long[] {record.getLong(24), record.getLong(32), record.getLong(40)});
  }

  boolean isEmpty() {
    return readings.isEmpty();
  }

  /** Scaled as perf would print them. */
  CountedRun run(Header header) {
    double[][] sums = new double[header.attrs.size()][3];
    readings.forEach(
        (counter, reading) -> {
          for (int i = 0; i < reading.length; i++) {
            sums[counter.event()][i] += (double) Math.max(0, reading[i]);
          }
        });
    List<Count> counts = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int event = 0; event < sums.length; event++) {
      Attr attr = header.attrs.get(event);
      double share = sums[event][1] == 0 ? 0 : Math.min(1, sums[event][2] / sums[event][1]);
      boolean clock = attr.code.isSoftware() && attr.code.config() <= 1;
      counts.add(
          new Count(
              attr.name() + (names.add(attr.name()) ? "" : "#" + (event + 1)),
              share == 0 ? 0 : Math.round(sums[event][0] / share),
              share,
              sums[event][1] > 0,
              clock,
              ""));
    }
    return new CountedRun("", false, counts, List.of(), Ending.UNKNOWN, List.of());
  }
}
