package jcollect.analysis.gpu;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import jcollect.events.base.UserError;

/** What the rows of one site can be kept apart by. */
public enum Split {
  PROCESS,
  RANK,
  DEVICE,
  STREAM;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Reads the comma list of {@code -by}. A log may tell processes apart without naming their ranks.
   */
  public static List<Split> parseList(String list) {
    Set<Split> found = EnumSet.noneOf(Split.class);
    for (String given : list.split(",", -1)) {
      switch (given.strip().toLowerCase(Locale.ROOT)) {
        case "process" -> found.add(PROCESS);
        case "rank" -> Collections.addAll(found, PROCESS, RANK);
        case "device" -> found.add(DEVICE);
        case "stream" -> Collections.addAll(found, DEVICE, STREAM);
        case "kernel" -> {}
        default ->
            throw new UserError(
                "cannot split the GPU's rows by '" + given + "'",
                "each is one kernel, transfer, call or construct",
                "give -by process, rank, device or stream; for sums by routine or line, leave out"
                    + " gpu");
      }
    }
    return List.copyOf(found);
  }
}
