package jcollect.events.profile;

import java.util.List;

/**
 * Stretches of time with a beginning and an end: calls of traced routines, regions, pauses.
 *
 * <p>Totals are exact however many there were; the timeline lists only the first. A sample that
 * fell within spans has their sites at the root of its stack, as locations in the module {@link
 * CodeModule#SPAN} whose file offsets are indexes into {@code sites}.
 *
 * @param gpu the totals of kernels, transfers, CUDA calls and OpenACC constructs
 * @param limit the part of the run that a reader has kept to
 * @param accounts the sums of OpenMP and MPI, and the place of a rank in its job
 */
public record Spans(
    List<SpanSite> sites,
    List<SpanTotal> totals,
    List<SpanCover> covers,
    List<Span> timeline,
    List<GpuTotal> gpu,
    Limit limit,
    List<Account> accounts) {

  public static final Spans NONE =
      new Spans(List.of(), List.of(), List.of(), List.of(), List.of(), Limit.NONE);

  /** Without accounts. */
  public Spans(
      List<SpanSite> sites,
      List<SpanTotal> totals,
      List<SpanCover> covers,
      List<Span> timeline,
      List<GpuTotal> gpu,
      Limit limit) {
    this(sites, totals, covers, timeline, gpu, limit, List.of());
  }

  public Spans limitedTo(Limit part) {
    return new Spans(sites, totals, covers, timeline, gpu, part, accounts);
  }

  /** Whether any site is one in which threads spend their time, and no device's or runtime's. */
  public boolean anyOnHost() {
    for (SpanSite site : sites) {
      if (!site.kind().isOnDevice() && !site.kind().isOfRuntime()) {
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
