package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jcollect.analysis.compare.Change.Evidence;
import jcollect.analysis.compare.Change.Verdict;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.stats.HodgesLehmann;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.stats.MannWhitney;
import jcollect.analysis.stats.ManyTests;
import jcollect.analysis.stats.Sampled;
import jcollect.events.profile.Basis;

/**
 * Gives verdicts on one quantity, between two sides, for the rows of one table. Every rule treats
 * the sides alike, so that swapping them mirrors each verdict.
 */
final class Judge {
  static final double ALPHA = 0.05;
  private static final double SAME_WHEN_EXACT = 0.01;
  private static final double SAME_OVER_REPEATS = 0.02;

  /** Lighter rows are not tested: they could show nothing, and would dilute those that can. */
  private static final double LEAST_SHARE = 0.001;

  private static final int LEAST_SAMPLES = 20;

  /** An unchanged program has shown up to 26 times the variance of sampling from run to run. */
  private static final double ONE_RUN_WIDENING = Math.sqrt(26);

  private static final double LEAST_ONE_RUN_CHANGE = 0.1;

  private final Quantity quantity;
  private final int before;
  private final int after;
  private final Optional<Evidence> evidence;
  private final boolean partial;
  private final double threshold;
  private final HodgesLehmann shifts;
  private final Map<Group, Double> pValues = new HashMap<>();

  /** Takes the fraction within which a change is none, if the user gave one. */
  Judge(Quantity quantity, int before, int after, List<Group> rows, OptionalDouble threshold) {
    this.quantity = quantity;
    this.before = before;
    this.after = after;
    evidence = evidence(quantity, before, after);
    partial =
        quantity.sides().get(before).lacksPartOfRun()
            || quantity.sides().get(after).lacksPartOfRun();
    this.threshold =
        threshold.orElse(
            evidence.equals(Optional.of(Evidence.EXACT)) ? SAME_WHEN_EXACT : SAME_OVER_REPEATS);
    shifts =
        new HodgesLehmann(Math.max(1, quantity.runs(before)), Math.max(1, quantity.runs(after)));
    if (evidence.equals(Optional.of(Evidence.REPEATS))) {
      test(
          rows.stream()
              .filter(row -> (rows.size() == 1 || isWeighty(row)) && isKnown(row))
              .toList());
    }
  }

  static Optional<Evidence> evidence(Quantity quantity, int before, int after) {
    if (!quantity.mismatch(before, after).isEmpty()) {
      return Optional.empty();
    }
    if (quantity.isSimulated(before) && quantity.isSimulated(after)) {
      return Optional.of(Evidence.EXACT);
    }
    return Optional.of(
        Math.min(quantity.runs(before), quantity.runs(after)) > 1
            ? Evidence.REPEATS
            : Evidence.ONE_RUN);
  }

  double threshold() {
    return threshold;
  }

  boolean hasEnoughRuns() {
    return shifts.canTell();
  }

  private boolean isKnown(Group row) {
    return Double.isFinite(
        quantity.value(before, row.counts(before)) + quantity.value(after, row.counts(after)));
  }

  /** It looks at the two sides together, so it cannot favour either verdict. */
  private boolean isWeighty(Group row) {
    double own = 0;
    double all = 0;
    long samples = 0;
    for (int side : new int[] {before, after}) {
      Dataset data = quantity.sides().get(side).data();
      for (int measure : quantity.inputs(side)) {
        own += (double) row.counts(side).weight(measure);
        all += (double) data.total().weight(measure);
        samples += row.counts(side).samples(measure);
      }
    }
    return own >= LEAST_SHARE * all && (samples >= LEAST_SAMPLES || !quantity.column().uncertain());
  }

  private void test(List<Group> rows) {
    double[] p =
        rows.stream()
            .mapToDouble(
                row ->
                    MannWhitney.of(
                            quantity.values(before, row.counts(before)),
                            quantity.values(after, row.counts(after)))
                        .twoSided())
            .toArray();
    double[] adjusted = ManyTests.benjaminiHochberg(p);
    for (int i = 0; i < p.length; i++) {
      pValues.put(rows.get(i), adjusted[i]);
    }
  }

  Change of(Group row) {
    double[] first = quantity.values(before, row.counts(before));
    double[] second = quantity.values(after, row.counts(after));
    double a = HodgesLehmann.median(first);
    double b = HodgesLehmann.median(second);
    if (evidence.isEmpty() || !Double.isFinite(a + b)) {
      return new Change(a, b, Optional.empty(), Double.NaN, Verdict.UNSURE, evidence);
    }
    double p = pValues.getOrDefault(row, Double.NaN);
    Optional<Interval> shift =
        switch (evidence.get()) {
          case EXACT -> Optional.of(new Interval(b - a, b - a));
          case REPEATS -> shifts.of(first, second);
          case ONE_RUN -> samplingError(row, a, b);
        };
    Verdict verdict =
        partial || shift.isEmpty()
            ? Verdict.UNSURE
            : switch (evidence.get()) {
              case EXACT -> beyondThreshold(a, b, shift.get(), threshold);
              case REPEATS -> overRepeats(a, b, shift.get(), p, threshold);
              case ONE_RUN -> fromOneRun(row, a, b);
            };
    return new Change(a, b, shift, p, verdict, evidence);
  }

  /** The same rules for rows that have a value in each run, and no sampling error. */
  static List<Change> ofMeasured(
      List<double[]> before, List<double[]> after, OptionalDouble asked, boolean partial) {
    double threshold = asked.orElse(SAME_OVER_REPEATS);
    HodgesLehmann shifts = new HodgesLehmann(before.get(0).length, after.get(0).length);
    boolean repeats = Math.min(before.get(0).length, after.get(0).length) > 1;
    double[] p =
        ManyTests.benjaminiHochberg(
            IntStream.range(0, before.size())
                .mapToDouble(
                    i ->
                        Double.isNaN(before.get(i)[0] + after.get(i)[0])
                            ? 1
                            : MannWhitney.of(before.get(i), after.get(i)).twoSided())
                .toArray());
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < p.length; i++) {
      double a = HodgesLehmann.median(before.get(i));
      double b = HodgesLehmann.median(after.get(i));
      boolean known = Double.isFinite(a + b);
      Optional<Interval> shift =
          repeats && known ? shifts.of(before.get(i), after.get(i)) : Optional.empty();
      Verdict verdict = Verdict.UNSURE;
      if (!partial && shift.isPresent()) {
        verdict = overRepeats(a, b, shift.get(), p[i], threshold);
      } else if (!partial
          && !repeats
          && Math.abs(b - a) > Math.max(threshold, LEAST_ONE_RUN_CHANGE) * Math.max(a, b)) {
        verdict = b < a ? Verdict.LOWER : Verdict.HIGHER;
      }
      Optional<Evidence> evidence =
          Optional.of(repeats ? Evidence.REPEATS : Evidence.ONE_RUN).filter(unused -> known);
      changes.add(new Change(a, b, shift, p[i], verdict, evidence));
    }
    return changes;
  }

  private static Verdict beyondThreshold(double a, double b, Interval shift, double threshold) {
    double slack = threshold * Math.min(Math.abs(a), Math.abs(b));
    if (shift.low() >= -slack && shift.high() <= slack) {
      return Verdict.SAME;
    }
    return shift.high() < 0 && b < a
        ? Verdict.LOWER
        : shift.low() > 0 && b > a ? Verdict.HIGHER : Verdict.UNSURE;
  }

  private static Verdict overRepeats(
      double a, double b, Interval shift, double p, double threshold) {
    Verdict verdict = Double.isNaN(p) ? Verdict.UNSURE : beyondThreshold(a, b, shift, threshold);
    return verdict.isChange() && p > ALPHA ? Verdict.UNSURE : verdict;
  }

  private Optional<Interval> samplingError(Group row, double a, double b) {
    if (quantity.isEvent()
        && a > 0
        && quantity.event(before).column().uncertain()
        && quantity.event(after).column().uncertain()) {
      Interval ratio = Interval.ofRatio(evidenceOf(after, row), evidenceOf(before, row));
      return Optional.of(new Interval(a * (ratio.low() - 1), a * (ratio.high() - 1)));
    }
    Optional<Interval> first = quantity.samplingError(before, row.counts(before));
    Optional<Interval> second = quantity.samplingError(after, row.counts(after));
    return first.isEmpty() || second.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Interval.propagate(
                values -> values[1] - values[0],
                new double[] {a, b},
                Map.of(0, first.get(), 1, second.get())));
  }

  /** One run a side can hint at a large change, and can never show that there was none. */
  private Verdict fromOneRun(Group row, double a, double b) {
    double error = Math.hypot(halfWidth(before, row), halfWidth(after, row));
    boolean clear =
        Math.abs(b - a)
            > Math.max(
                ONE_RUN_WIDENING * error,
                Math.max(threshold, LEAST_ONE_RUN_CHANGE) * Math.max(Math.abs(a), Math.abs(b)));
    return !clear ? Verdict.UNSURE : b < a ? Verdict.LOWER : Verdict.HIGHER;
  }

  private double halfWidth(int side, Group row) {
    if (quantity.isEvent() && quantity.event(side).measure().basis() == Basis.TRACED) {
      return 0;
    }
    if (quantity.isEvent() && quantity.event(side).measure().basis() == Basis.COUNTED) {
      // No sampling error; but small counts vary by about their root.
      return quantity.column().unit().isEmpty()
          ? 1.96 * Math.sqrt(quantity.value(side, row.counts(side)))
          : 0;
    }
    if (quantity.isEvent()) {
      Sampled sampled = evidenceOf(side, row);
      return 1.96 * Math.sqrt(sampled.samples()) * sampled.eventsPerSample();
    }
    return quantity
        .samplingError(side, row.counts(side))
        .map(interval -> (interval.high() - interval.low()) / 2)
        .orElse(Double.NaN);
  }

  private Sampled evidenceOf(int side, Group row) {
    return quantity
        .sides()
        .get(side)
        .data()
        .evidence(row.counts(side), quantity.event(side).index());
  }
}
