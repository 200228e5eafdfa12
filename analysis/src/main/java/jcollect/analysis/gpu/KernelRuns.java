package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.List;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanMeasure;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.query.SpanRuns;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/** A profile's kernels in each run, summed over processes, devices and streams. */
public final class KernelRuns {
  private KernelRuns() {}

  /** A kernel goes by the routine that holds it, or where that is unknown, by its own name. */
  public static List<SpanRuns> of(SpanQuery spans) {
    List<SpanRuns> all = new ArrayList<>();
    SpanGroup kernels = spans.of(SpanSite.Kind.KERNEL).counted().onChosenThread();
    for (SpanGroup own : kernels.by(List.of(Key.KERNEL))) {
      SpanSite site = own.first().site();
      Frame at = site.place();
      Frame place =
          at.routine().isEmpty()
              ? new Frame(site.name(), site.name(), at.file(), at.file(), at.line(), 0)
              : at;
      SpanRuns kernel = new SpanRuns(spans, site, place, -1);
      kernel.add(SpanMeasure.KERNEL_TIME, own, Amount.DEVICE_SUM, 1e9);
      kernel.add(SpanMeasure.KERNEL_ELAPSED, own, Amount.SUM, 1e9);
      kernel.add(SpanMeasure.LAUNCHES, own, Amount.COUNT, 1);
      all.add(kernel);
    }
    return all;
  }
}
