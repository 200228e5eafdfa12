package jcollect.readers.imports.gpulog;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import jcollect.events.profile.Amount;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.table.Cells;
import org.jspecify.annotations.Nullable;

/** Sums a trace's rows by their text, which is far quicker to look up than their site. */
final class TraceSums {
  private static final int MOST_HELD = 10_000;
  private static final int MOST_TRIED = 8;

  private final LogReader log;
  private final LoggedProcess process;
  private final int deviceColumn;
  private final int streamColumn;
  private final Map<String, Sum> latestByName = new HashMap<>();
  private final Map<List<String>, Sum> all = new LinkedHashMap<>();

  /** The rows of one name, device and stream. A total for each row would double a trace's time. */
  static final class Sum {
    final SpanSite site;
    private final String device;
    private final String stream;

    /** The one that had its name before it, on another stream or device. */
    private @Nullable Sum earlier;

    private long count;
    private long sum;
    private long min = Long.MAX_VALUE;
    private long max;
    private long bytes;
    private LaunchShape grid = LaunchShape.NONE;
    private LaunchShape block = LaunchShape.NONE;

    private Sum(SpanSite site, String device, String stream) {
      this.site = site;
      this.device = device;
      this.stream = stream;
    }

    void add(long nanos, long moreBytes, LaunchShape rowGrid, LaunchShape rowBlock) {
      sum = Amount.SUM.combine(sum, nanos);
      min = Amount.MIN.combine(min, nanos);
      max = Amount.MAX.combine(max, nanos);
      bytes = Amount.BYTES.combine(bytes, moreBytes);
      grid = count == 0 ? rowGrid : grid.plus(rowGrid);
      block = count == 0 ? rowBlock : block.plus(rowBlock);
      count++;
    }

    private SpanTotal total() {
      SpanTimes times = new SpanTimes(sum, min, max);
      return site.kind().isOnDevice()
          ? SpanTotal.of(site, count, times, SpanTimes.NONE)
              .with(Amount.BYTES, bytes)
              .withShapes(grid, block)
          : SpanTotal.of(site, count, SpanTimes.NONE, times);
    }
  }

  TraceSums(LogReader log, LoggedProcess process, int deviceColumn, int streamColumn) {
    this.log = log;
    this.process = process;
    this.deviceColumn = deviceColumn;
    this.streamColumn = streamColumn;
  }

  /** Takes what makes the site of a row that is the first of its kind. */
  Sum of(String name, Cells row, BiFunction<String, Cells, SpanSite> site) {
    Sum sum = latestByName.get(name);
    for (int tries = 1;
        sum != null && !(row.is(streamColumn, sum.stream) && row.is(deviceColumn, sum.device));
        tries++) {
      sum = tries < MOST_TRIED ? sum.earlier : null;
    }
    if (sum == null) {
      if (all.size() == MOST_HELD) {
        flush();
      }
      sum =
          all.computeIfAbsent(
              List.of(name, row.get(deviceColumn), row.get(streamColumn)),
              key -> new Sum(site.apply(name, row), key.get(1), key.get(2)));
      sum.earlier = latestByName.put(name, sum);
    }
    return sum;
  }

  /** Hands the sums to their process. */
  void flush() {
    for (Sum sum : all.values()) {
      log.add(process, sum.total());
    }
    all.clear();
    latestByName.clear();
  }
}
