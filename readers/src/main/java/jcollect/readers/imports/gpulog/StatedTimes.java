package jcollect.readers.imports.gpulog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Checks the {@code time(us)} of each routine in timing data against the figures under it. */
final class StatedTimes {
  private static final int MOST_NAMED = 3;

  private StatedTimes() {}

  static List<Diagnostic> warnings(List<SpanTotal> rows, boolean saysCuptiIsMissing) {
    Map<List<String>, double[]> byRoutine = new LinkedHashMap<>();
    for (SpanTotal row : rows) {
      Frame at = row.site().place();
      double[] sums =
          byRoutine.computeIfAbsent(
              List.of(at.routine(), at.fullName(), at.file()), unseen -> new double[2]);
      sums[row.site().kind() == SpanSite.Kind.STATED ? 0 : 1] +=
          (double) Math.max(0, row.device().sum());
    }
    List<Diagnostic> found = new ArrayList<>();
    if (LoggedMeasure.lacksDeviceTime(rows)) {
      found.add(
          Diagnostic.warning(
              (saysCuptiIsMissing
                      ? "CUPTI was missing (\"libcupti.so not found\"), so kernels have"
                      : "CUPTI was missing or not in use: kernels have")
                  + " no device time. The log's time(us), "
                  + micros(byRoutine.values().stream().mapToDouble(sums -> sums[0]).sum())
                  + ", therefore leaves the kernels out, and their launch overhead is unknown. Add"
                  + " the folder of libcupti.so (extras/CUPTI/lib64 in the CUDA toolkit) to"
                  + " LD_LIBRARY_PATH, and run again."));
    }
    List<String> remainders = new ArrayList<>();
    byRoutine.forEach(
        (routine, sums) -> {
          if (sums[0] > 0 && sums[0] != sums[1]) {
            remainders.add(
                routine.get(0)
                    + " has time(us) "
                    + micros(sums[0])
                    + " and device times of "
                    + micros(sums[1])
                    + ", which leaves "
                    + micros(Math.abs(sums[0] - sums[1]))
                    + " us unexplained");
          }
        });
    if (!remainders.isEmpty()) {
      found.add(
          Diagnostic.warning(
              "The log does not add up: " + Names.some(remainders, MOST_NAMED) + "."));
    }
    return found;
  }

  private static String micros(double nanos) {
    return String.format(Locale.ROOT, "%,.0f", nanos / 1000);
  }
}
