package jcollect.readers.imports.perfdata;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jcollect.events.profile.Diagnostic;

/** Where the sampled loads found their data, from each sample's {@code perf_mem_data_src}. */
final class DataSources {
  private static final long PERF_MEM_OP_LOAD = 2;
  private static final int PERF_MEM_LVL_SHIFT = 5;
  private static final int PERF_MEM_LVL_HIT = 2;
  private static final int PERF_MEM_LVLNUM_SHIFT = 33;
  private static final int PERF_MEM_REMOTE_SHIFT = 37;
  private static final String OTHER = "elsewhere or unknown";

  /** The bits of {@code mem_lvl} after NA, HIT and MISS. */
  private static final List<String> LEVELS =
      List.of(
          "L1",
          "a fill buffer",
          "L2",
          "L3",
          "memory",
          "remote memory",
          "remote memory",
          "a remote cache",
          "a remote cache");

  private static final Map<Integer, String> NUMBERED =
      Map.of(1, "L1", 2, "L2", 3, "L3", 4, "L4", 11, "a cache", 12, "a fill buffer", 13, "memory");

  private final Map<String, double[]> weights = new TreeMap<>();
  private long loads;

  void add(long source, long period) {
    if ((source & PERF_MEM_OP_LOAD) != 0) {
      loads++;
      weights.computeIfAbsent(level(source), key -> new double[1])[0] += (double) period;
    }
  }

  private static String level(long source) {
    String numbered = NUMBERED.get((int) (source >>> PERF_MEM_LVLNUM_SHIFT) & 15);
    int bits = (int) (source >>> PERF_MEM_LVL_SHIFT) & 0x3fff;
    if (numbered != null && (bits & 6) != 4) {
      return ((source >>> PERF_MEM_REMOTE_SHIFT) & 1) == 0
          ? numbered
          : numbered.equals("memory") ? "remote memory" : "a remote cache";
    }
    int level = Integer.numberOfTrailingZeros(bits >>> 3);
    return (bits & PERF_MEM_LVL_HIT) != 0 && level < LEVELS.size() ? LEVELS.get(level) : OTHER;
  }

  Optional<Diagnostic> summary() {
    double all = weights.values().stream().mapToDouble(weight -> weight[0]).sum();
    return Optional.of(
            Diagnostic.note(
                "The "
                    + loads
                    + " sampled loads were served by: "
                    + weights.entrySet().stream()
                        .sorted(Comparator.comparingDouble(each -> -each.getValue()[0]))
                        .map(
                            each ->
                                String.format(
                                    Locale.ROOT,
                                    "%s %.0f%%",
                                    each.getKey(),
                                    100 * each.getValue()[0] / all))
                        .collect(Collectors.joining(", "))
                    + "."))
        .filter(note -> all > 0);
  }
}
