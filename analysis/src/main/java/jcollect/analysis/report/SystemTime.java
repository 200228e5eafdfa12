package jcollect.analysis.report;

import java.util.OptionalDouble;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;

/** The time that the kernel spent on the command, which samples of user code leave out. */
final class SystemTime {
  private SystemTime() {}

  /**
   * In seconds, for a mean run. It is known only for the whole of a native run, and is not repeated
   * where {@code -elapsed} has made it an event.
   */
  static OptionalDouble of(Dataset data) {
    Ending ending = data.profile().nativeEnding().orElse(Ending.UNKNOWN);
    boolean whole =
        data.thread().isEmpty()
            && data.rank().isEmpty()
            && !data.profile().spans().leaveSamplesOut();
    return whole
            && ending.hasCpuTimes()
            && data.measures().stream().anyMatch(measure -> measure.meaning().equals("CPU_TIME"))
            && data.findMeasure(Measure.SYSTEM_TIME).isEmpty()
        ? OptionalDouble.of(ending.systemNanos() / 1e9)
        : OptionalDouble.empty();
  }
}
