package jcollect.readers.kernels;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.store.ProfileWriter;

/** Writes the first kernels and transfers of a run as spans. Totals do not depend on them. */
public final class DeviceTimeline {
  public static final int MAX_SPANS = 100_000;

  private final ProfileWriter writer;
  private final Function<SpanSite, Integer> sites;
  private final Map<List<Integer>, long[]> unlisted = new LinkedHashMap<>();
  private final IdentityHashMap<SpanSite, Integer> known = new IdentityHashMap<>();
  private int listed;

  /** Takes what gives a site its index in the profile. */
  public DeviceTimeline(ProfileWriter writer, Function<SpanSite, Integer> sites) {
    this.writer = writer;
    this.sites = sites;
  }

  /** Counts all of a row's instances as left out, but for those that are added. */
  public void expect(SpanTotal row) {
    left(site(row.site()), row.context())[0] += row.count();
  }

  public void add(SpanSite work, int context, long startNanos, long endNanos) {
    if (listed < MAX_SPANS) {
      int site = known.computeIfAbsent(work, this::site);
      writer.add(new Span(site, context, startNanos, endNanos));
      left(site, context)[0]--;
      listed++;
    }
  }

  /** Says how many were left out, if any were. */
  public void finish() {
    if (unlisted.values().stream().anyMatch(count -> count[0] > 0)) {
      writer.add(
          Diagnostic.note(
              "The timeline has only the first 100,000 kernels and transfers. The totals have"
                  + " all."));
    }
  }

  private long[] left(int site, int context) {
    return unlisted.computeIfAbsent(List.of(site, context), unseen -> new long[1]);
  }

  private int site(SpanSite work) {
    String queue =
        "GPU"
            + (work.device().isEmpty() ? "" : " " + work.device())
            + (work.stream().isEmpty() ? "" : " stream " + work.stream());
    SpanSite.Kind kind =
        work.kind() == SpanSite.Kind.KERNEL ? SpanSite.Kind.KERNEL : SpanSite.Kind.TRANSFER;
    return sites.apply(new SpanSite(kind, work.name(), work.name(), work.place().file(), queue));
  }
}
