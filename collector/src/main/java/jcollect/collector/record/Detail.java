package jcollect.collector.record;

import java.util.List;

/**
 * What is asked for beyond a count for each instruction, and which part of the run is meant.
 *
 * @param stackBytes how much of the stack each sample copies; 0 leaves it to the event
 * @param traced the names that {@code -trace} gave
 * @param runtimes which of "openmp" and "mpi" to follow
 * @param durationNanos 0 for no end
 * @param control the FIFO that takes commands, or empty
 * @param pid the running process to attach to, or 0
 */
public record Detail(
    boolean stacks,
    int stackBytes,
    boolean elapsed,
    List<String> traced,
    boolean regions,
    boolean itt,
    List<String> runtimes,
    long delayNanos,
    long durationNanos,
    boolean startPaused,
    String control,
    int pid) {

  /** Whether part of the run is chosen by the clock, or from outside. */
  public boolean goesByTheClock() {
    return delayNanos > 0 || durationNanos > 0 || !control.isEmpty() || pid != 0;
  }

  public boolean needsAgent() {
    return regions || itt || !runtimes.isEmpty() || !traced.isEmpty();
  }

  public boolean isPlain() {
    return !stacks && !elapsed && !startPaused && !needsAgent() && !goesByTheClock();
  }
}
