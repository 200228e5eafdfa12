package jcollect.analysis.stats;

/**
 * The evidence behind a sampled count.
 *
 * @param samples how many samples of equal weight would be as informative (Kish's effective size):
 *     a few heavy samples among many light ones count as few
 * @param eventsPerSample the events that each of those stands for
 */
public record Sampled(double samples, double eventsPerSample) {
  /**
   * From the sum of the weights and of their squares, with a weight to assume if there are none.
   */
  public static Sampled of(double sum, double sumOfSquares, double usualWeight) {
    return sumOfSquares > 0
        ? new Sampled(sum * sum / sumOfSquares, sumOfSquares / sum)
        : new Sampled(0, usualWeight);
  }
}
