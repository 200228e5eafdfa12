package jcollect.collector.simulate;

import jcollect.events.profile.SampleBatch;
import org.jspecify.annotations.Nullable;

/**
 * A weighted count of what windows have seen. They fall into groups, so that each group can be left
 * out in turn (the jackknife).
 */
final class Sight {
  /** Then come the deviations for the model's own error, and for code that no window saw. */
  static final int GROUPS = SampleBatch.DEVIATIONS - 2;

  /** What cold caches have seen stands after the groups, and is never left out. */
  static final int COLD = GROUPS;

  static final int NONE = -1;

  /** Student's t for a 95% interval over the normal's, by the degrees of freedom from 1. */
  private static final double[] STUDENT = {6.48, 2.20, 1.62, 1.42, 1.31, 1.25, 1.21};

  /** Most code of a large program is seen by one group, and then needs no array. */
  private int firstGroup = NONE;

  private double first;
  private double @Nullable [] others;

  void add(int group, double count) {
    if (count == 0) {
      return;
    } else if (firstGroup == NONE || firstGroup == group) {
      firstGroup = group;
      first += count;
      return;
    }
    others = others == null ? new double[GROUPS + 1] : others;
    others[group] += count;
  }

  private double of(int group) {
    return group == firstGroup ? first : others == null ? 0 : others[group];
  }

  double sum() {
    return without(NONE);
  }

  double measured() {
    return without(COLD);
  }

  double without(int group) {
    double sum = 0;
    for (int each = 0; each <= COLD; each++) {
      sum += each == group ? 0 : of(each);
    }
    return sum;
  }

  /** Whether anything that was measured is left without a group, or there never was. */
  boolean outlasts(int group) {
    return group == NONE || of(group) == 0 || of(group) < measured();
  }

  void scale(double factor) {
    first *= factor;
    for (int group = 0; others != null && group < others.length; group++) {
      others[group] *= factor;
    }
  }

  /** About how many groups have seen much of it. */
  int groups() {
    double squares = 0;
    for (int group = 0; group <= COLD; group++) {
      squares += of(group) * of(group);
    }
    return (int) Math.min(GROUPS, Math.ceil(Math.pow(sum(), 2) / squares - 0.25));
  }

  /** The jackknife's factor, and Student's. One group's deviation is a guess, and needs neither. */
  double widening() {
    int groups = groups();
    return groups < 2 ? 1 : Math.sqrt((groups - 1.0) / groups) * STUDENT[groups - 2];
  }
}
