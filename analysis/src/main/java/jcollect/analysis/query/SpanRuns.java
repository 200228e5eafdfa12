package jcollect.analysis.query;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/**
 * One timed thing of one profile, with each run's figures kept apart for a comparison: a region, a
 * traced routine, a kernel, or an MPI call from one routine.
 */
public final class SpanRuns {
  private final SpanSite site;
  private final Frame place;
  private final int rank;
  private final int runs;
  private final Map<SpanMeasure, double[]> values = new EnumMap<>(SpanMeasure.class);
  private final Set<SpanMeasure> estimated = EnumSet.noneOf(SpanMeasure.class);
  private final Set<SpanMeasure> incomplete = EnumSet.noneOf(SpanMeasure.class);
  private Frame caller = Frame.UNNAMED;
  private boolean inTotal = true;

  /**
   * Starts with no figures.
   *
   * @param place its name, file and line, as users know them
   * @param rank -1 unless its figures are one rank's
   */
  public SpanRuns(SpanQuery spans, SpanSite site, Frame place, int rank) {
    this.site = site;
    this.place = place;
    this.rank = rank;
    runs = spans.runCount();
  }

  /** Adds to a run's value. NaN makes it unknown. */
  public void add(SpanMeasure measure, int run, double value) {
    values.computeIfAbsent(measure, unseen -> new double[runs])[run] += value;
  }

  /** Adds an amount of some totals in each run, divided by a number. Unknown amounts are NaN. */
  public void add(SpanMeasure measure, SpanGroup totals, Amount amount, double divisor) {
    double[] own = totals.inEachRun(amount);
    for (int run = 0; run < runs; run++) {
      add(measure, run, own[run] / divisor);
    }
  }

  /** Notes that a measure was sampled, in part. */
  public void markEstimated(SpanMeasure measure) {
    estimated.add(measure);
  }

  /** Notes that a measure is only a lower bound. */
  public void markIncomplete(SpanMeasure measure) {
    incomplete.add(measure);
  }

  /** For what a total would count twice, as a nested region, or is not about, as MPI_Init. */
  public void leaveOutOfTotal() {
    inTotal = false;
  }

  public void setCaller(Frame frame) {
    caller = frame;
  }

  public SpanSite site() {
    return site;
  }

  public Frame place() {
    return place;
  }

  /** The routine that made an MPI call; unnamed for anything else. */
  public Frame caller() {
    return caller;
  }

  public int rank() {
    return rank;
  }

  /** The measures that it has, each with a value for each run. */
  public Map<SpanMeasure, double[]> values() {
    return Collections.unmodifiableMap(values);
  }

  public boolean isEstimated(SpanMeasure measure) {
    return estimated.contains(measure);
  }

  public boolean isIncomplete(SpanMeasure measure) {
    return incomplete.contains(measure);
  }

  public boolean isInTotal() {
    return inTotal;
  }
}
