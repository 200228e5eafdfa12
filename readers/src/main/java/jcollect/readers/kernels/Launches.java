package jcollect.readers.kernels;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/**
 * Joins what the OpenACC runtime says of a process's launches to what CUPTI says of its kernels.
 */
public final class Launches {
  public static final String LAUNCH = "acc_enqueue_launch";
  public static final String UPLOAD = "acc_enqueue_upload";
  public static final String DOWNLOAD = "acc_enqueue_download";

  private Launches() {}

  /** Gives each kernel the file of its launch, and each construct the routine of its kernel. */
  public static List<SpanTotal> placed(List<SpanTotal> rows, KernelNames names) {
    Map<String, Frame> launches = new HashMap<>();
    Map<String, Frame> byLine = new HashMap<>();
    for (SpanTotal row : rows) {
      Frame at = row.site().place();
      String kernel = launched(row);
      if (!kernel.isEmpty() && !at.file().isEmpty()) {
        Frame named = at.routine().isEmpty() ? names.place(kernel) : at;
        Frame place =
            new Frame(named.routine(), named.fullName(), at.routineFile(), at.file(), at.line(), 0);
        launches.putIfAbsent(names.identity(kernel), place);
        byLine.putIfAbsent(at.line() + " " + at.file(), place);
      }
    }
    List<SpanTotal> placed = new ArrayList<>();
    for (SpanTotal row : rows) {
      SpanSite site = row.site();
      Frame at = site.place();
      if (site.kind() == SpanSite.Kind.KERNEL && at.file().isEmpty() && !launches.isEmpty()) {
        at = launches.getOrDefault(names.identity(site.name()), at);
      } else if (at.routine().isEmpty()) {
        at = byLine.getOrDefault(at.line() + " " + at.file(), at);
      }
      placed.add(row.at(site.at(at), row.context()));
    }
    return placed;
  }

  /** The kernels and transfers that the runtime queued. How long they took, it does not know. */
  public static List<SpanTotal> queued(List<SpanTotal> rows, KernelNames names) {
    List<SpanTotal> work = new ArrayList<>();
    for (SpanTotal row : rows) {
      SpanSite site = row.site();
      boolean launch = site.name().startsWith(LAUNCH);
      boolean up = site.name().startsWith(UPLOAD);
      if (launch || up || site.name().startsWith(DOWNLOAD)) {
        String name =
            launch
                ? launched(row).isEmpty() ? "kernel" : names.readable(launched(row))
                : (up ? "copyin" : "copyout")
                    + site.name().substring((up ? UPLOAD : DOWNLOAD).length());
        SpanSite.Kind kind = launch ? SpanSite.Kind.KERNEL : SpanSite.Kind.TRANSFER;
        work.add(
            SpanTotal.of(
                    SpanSite.onGpu(
                        kind, name, site.place(), site.origin(), site.device(), site.stream()),
                    row.context())
                .with(List.of(Amount.COUNT, Amount.BYTES), row.count(), row.get(Amount.BYTES))
                .withShapes(row.grid(), row.block()));
      }
    }
    return work;
  }

  private static String launched(SpanTotal row) {
    String name = row.site().name();
    return name.startsWith(LAUNCH + " (") && name.endsWith(")")
        ? name.substring(LAUNCH.length() + 2, name.length() - 1)
        : "";
  }
}
