package jcollect.collector.simulate;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.simulate.Estimates.Cell;
import jcollect.collector.simulate.Estimates.Rule;
import org.jspecify.annotations.Nullable;

/**
 * What windows have seen of one instruction in one thread and set of regions, and what they have
 * not.
 */
final class SeenInstruction {
  /** With fewer misses, their rate, or the share of them that miss again, is mostly chance. */
  private static final int FEWEST_MISSES = 30;

  /** Its counts on one call path and object, by measure. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Part(long calls, long object, @Nullable Sight[] counts) {}

  /** As the nearer levels know it, which all windows measure; or as the last does. */
  static final class Level {
    final Sight turns = new Sight();

    /** Misses of L2. */
    final Sight outer = new Sight();

    long measuredOuter;

    /** Those that are still to be estimated. */
    long unmeasuredTurns;

    /** Misses of a first level, weighted as {@code turns} are; and by the weights' squares. */
    double misses;

    double missSquares;

    /**
     * The share of some turns that may be taken to miss as those seen did. A few misses may be the
     * entry to a loop that then spins on the same lines, for far longer than it did in any window.
     *
     * @param mostEach how many misses each of a few may stand for
     */
    double supportedShare(double someTurns, double mostEach) {
      double seen = misses * misses / missSquares;
      return seen < FEWEST_MISSES
          ? Math.min(1, seen * mostEach / (misses / turns.sum() * someTurns))
          : 1;
    }
  }

  final Cell cell;
  final List<Part> parts = new ArrayList<>(1);
  final Level near = new Level();
  final Level far = new Level();
  double seenExecutions;

  /** Of the accesses in {@code far}, those that could as well have hit as missed. */
  double unsure;

  /** Lines of new memory that it may have been the first to use, since the last estimate. */
  long filled;

  /** Since the last estimate, and not measured. The counts are those that need no window. */
  long executions;

  final long[] counts;

  /** Not measured, from the start. */
  long allExecutions;

  SeenInstruction(Cell cell, int measures) {
    this.cell = cell;
    counts = new long[measures];
  }

  Level levelOf(Rule rule) {
    return rule.isFar() ? far : near;
  }

  /** Takes a part of its own, or of another thread's. */
  Cell cellOf(Part part) {
    return new Cell(
        cell.context(), cell.regions(), part.calls, cell.module(), cell.offset(), part.object);
  }

  Sight countOf(Cell own, int measure) {
    Part part = partOf(own);
    Sight count = part.counts[measure];
    if (count == null) {
      count = new Sight();
      part.counts[measure] = count;
    }
    return count;
  }

  private Part partOf(Cell own) {
    for (Part part : parts) {
      if (part.calls == own.calls() && part.object == own.object()) {
        return part;
      }
    }
    parts.add(new Part(own.calls(), own.object(), new Sight[counts.length]));
    return parts.get(parts.size() - 1);
  }

  /** How executions divide among call paths is only seen in the windows. */
  boolean hasPaths() {
    for (Part part : parts) {
      if (part.calls != parts.get(0).calls) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a count goes by its misses of L2, which all windows see. The few that warm the last
   * level then only say what becomes of those.
   */
  private boolean followsOuter(Rule rule) {
    return rule == Rule.LAST_LEVEL && far.measuredOuter >= FEWEST_MISSES;
  }

  /** What a count is a multiple of. */
  Sight baseOf(Rule rule) {
    return followsOuter(rule) ? far.outer : levelOf(rule).turns;
  }

  /** A count for each turn, without a group of windows. NaN if only that group has measured it. */
  double rate(Sight count, Rule rule, int without) {
    if (!baseOf(rule).outlasts(without) || (followsOuter(rule) && !near.turns.outlasts(without))) {
      return Double.NaN;
    }
    double rate = count.without(without) / baseOf(rule).without(without);
    return followsOuter(rule)
        ? rate * near.outer.without(without) / near.turns.without(without)
        : rate;
  }

  /** Makes what a level has seen count for so much. */
  void fade(Level level, Rule[] rules, double factor) {
    level.turns.scale(factor);
    level.outer.scale(factor);
    level.misses *= factor;
    level.missSquares *= factor * factor;
    seenExecutions *= level.equals(near) ? factor : 1;
    unsure *= level.equals(far) ? factor : 1;
    for (Part part : parts) {
      for (int measure = 0; measure < rules.length; measure++) {
        Sight count = part.counts[measure];
        if (count != null && levelOf(rules[measure]).equals(level)) {
          count.scale(factor);
        }
      }
    }
  }
}
