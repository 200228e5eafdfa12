package jcollect.events.store;

import java.util.Arrays;

/** How much of each measure has been written for each instruction. */
public final class LocationWeights {
  private final long[][] byMeasure;
  private final long[] totals;
  private int[] locationOfStack = new int[64];
  private int stacks;

  LocationWeights(int measures) {
    byMeasure = new long[measures][0];
    totals = new long[measures];
  }

  void addStack(int location) {
    if (stacks == locationOfStack.length) {
      locationOfStack = Arrays.copyOf(locationOfStack, 2 * stacks);
    }
    locationOfStack[stacks++] = location;
  }

  int locationOf(int stack) {
    return locationOfStack[stack];
  }

  void add(int measure, int stack, long weight) {
    if (measure < totals.length && stack < stacks) {
      int location = locationOfStack[stack];
      if (location >= byMeasure[measure].length) {
        byMeasure[measure] = Arrays.copyOf(byMeasure[measure], location + location / 2 + 64);
      }
      byMeasure[measure][location] += weight;
      totals[measure] += weight;
    }
  }

  /** The largest share that the instruction has of any measure. */
  public double share(int location) {
    double share = 0;
    for (int measure = 0; measure < totals.length; measure++) {
      if (location < byMeasure[measure].length && totals[measure] > 0) {
        share = Math.max(share, byMeasure[measure][location] / (double) totals[measure]);
      }
    }
    return share;
  }
}
