package jcollect.collector.perf;

import java.util.List;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Scope;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;
import jcollect.readers.recording.FileIdentity;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/**
 * Gives what was counted but not sampled a row of its own, so that the other rows' shares are not
 * too high. Each thread ends partway through a period, and samples can be lost.
 */
final class Unsampled {
  /** Less than this share of a count is not worth a row. */
  private static final double NOTABLE = 0.01;

  /** The sampler's clock and the scheduler's differ by up to this share. */
  private static final double CLOCKS_DIFFER = 0.03;

  private static final int STANDARD_ERRORS = 3;

  /** Before the start, so that no stretch of the run has it. */
  private static final long UNKNOWN_TIME = -1;

  private final Recording recording;
  private final long[] sampled;
  private final long[] longestPeriods;
  private long reportedThreads;
  private long otherThreads;

  /** By whether the processes that they stand for are reported on; -1 until needed. */
  private final int[] contexts = {-1, -1};

  Unsampled(Recording recording, int measures) {
    this.recording = recording;
    sampled = new long[measures];
    longestPeriods = new long[measures];
  }

  void sampled(int measure, long weight) {
    sampled[measure] += weight;
    longestPeriods[measure] = Math.max(longestPeriods[measure], weight);
  }

  /** Takes whether the thread's program is among those that {@code -exe} keeps. */
  void threadEnded(boolean reported) {
    reportedThreads += reported ? 1 : 0;
    otherThreads += reported ? 0 : 1;
  }

  /** Writes one measure's remainder, once all its samples are in. */
  void write(int index, Measure measure, List<Total> totals, Ending ending) {
    long counted = 0;
    for (Total total : totals) {
      counted += total.count();
    }
    double doubt = NOTABLE * counted;
    if (measure.unit() == Unit.NANOSECONDS) {
      // The clock counts in both modes whatever is sampled. The kernel divides that by its ticks.
      double user = (double) ending.userNanos();
      double system = (double) ending.systemNanos();
      double share =
          measure.scope() == Scope.BOTH
              ? 1
              : (measure.scope() == Scope.USER ? user : system) / Math.max(1, user + system);
      counted = Math.round(share * Math.min((double) counted, user + system));
      double tickError = measure.scope() == Scope.BOTH ? 0 : ending.tickErrorNanos();
      doubt =
          CLOCKS_DIFFER * counted
              + STANDARD_ERRORS
                  * (tickError + Math.max((double) measure.period(), Ending.LONGEST_TICK_NANOS));
    }
    long rest = counted - sampled[index];
    if (rest > doubt) {
      // Only the sum is known. A wrapper's threads take their share by number, up to a period each.
      double mostOfEach =
          Math.min(
              rest / (double) Math.max(1, reportedThreads + otherThreads),
              (double) (longestPeriods[index] == 0 ? rest : longestPeriods[index]));
      long ofOthers =
          reportedThreads == 0 && otherThreads > 0 ? rest : Math.round(otherThreads * mostOfEach);
      add(index, true, rest - ofOthers);
      add(index, false, ofOthers);
    }
  }

  private void add(int measure, boolean reported, long weight) {
    int slot = reported ? 1 : 0;
    if (weight <= 0) {
      return;
    }
    if (contexts[slot] < 0) {
      int process =
          recording
              .writer()
              .add(new ProcessImage(Context.UNKNOWN_ID, CodeModule.NOT_SAMPLED, reported));
      contexts[slot] = recording.writer().add(new Context(process, 0, Context.UNKNOWN_ID));
    }
    MappedCode code = recording.code(FileIdentity.special(CodeModule.NOT_SAMPLED), 0);
    int stack = recording.paths().child(StackNode.ROOT, recording.location(code, 0));
    recording.writer().addSample(measure, contexts[slot], stack, UNKNOWN_TIME, weight, 0);
  }
}
