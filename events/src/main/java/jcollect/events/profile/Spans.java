package jcollect.events.profile;

import java.util.List;

/**
 * Stretches of time with a beginning and an end: traced calls, regions, pauses, what OpenMP and MPI
 * do, and a GPU's work.
 *
 * <p>Totals are exact however many there were; the timeline lists only the first. A sample that
 * fell within spans has their sites at the root of its stack, as locations in the module {@link
 * CodeModule#SPAN} whose file offsets are indexes into {@code sites}.
 *
 * @param sites those that the timeline, the covers and the stacks refer to by number
 * @param totals of every kind
 * @param limit the part of the run that a reader has kept to
 * @param clockDoubt how far the times of different ranks may disagree; empty if all have one clock
 */
public record Spans(
    List<SpanSite> sites,
    List<SpanTotal> totals,
    List<SpanCover> covers,
    List<Span> timeline,
    Limit limit,
    String clockDoubt) {
  /** Those whose times are of one clock. */
  public Spans(
      List<SpanSite> sites,
      List<SpanTotal> totals,
      List<SpanCover> covers,
      List<Span> timeline,
      Limit limit) {
    this(sites, totals, covers, timeline, limit, "");
  }

  public Spans limitedTo(Limit part) {
    return new Spans(sites, totals, covers, timeline, part, clockDoubt);
  }

  public boolean hasTotals(SpanSite.Family family) {
    for (SpanTotal total : totals) {
      if (total.site().kind().family() == family) {
        return true;
      }
    }
    return false;
  }

  /** Whether any site is one in which threads spend their time, and no device's or runtime's. */
  public boolean anyOnHost() {
    for (SpanSite site : sites) {
      if (site.kind().family() == SpanSite.Family.PROGRAM) {
        return true;
      }
    }
    return false;
  }

  /** Whether samples were left out on purpose, so that they fall short of the counters' totals. */
  public boolean leaveSamplesOut() {
    return hasPauses() || !limit.isEmpty();
  }

  /**
   * How long the samples that are kept took. Regions and pauses differ among threads, so give NaN.
   */
  public double wallSeconds(Ending run) {
    return hasPauses() || limit.inRegion()
        ? Double.NaN
        : Math.max(0, Math.min(run.wallNanos(), limit.toNanos()) - limit.fromNanos()) / 1e9;
  }

  private boolean hasPauses() {
    for (SpanSite site : sites) {
      if (site.kind() == SpanSite.Kind.PAUSE) {
        return true;
      }
    }
    return false;
  }
}
