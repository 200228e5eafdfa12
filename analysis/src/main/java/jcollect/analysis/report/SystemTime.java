package jcollect.analysis.report;

import java.util.OptionalDouble;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;

/** The time that the kernel spent on the command, which samples of user code leave out. */
public final class SystemTime {
  /**
   * What the translator itself may take in the kernel: for each second of its own, and for each
   * instruction of code.
   */
  private static final double OF_A_SECOND = 0.01;

  private static final double OF_AN_INSTRUCTION = 5e-6;
  private static final double OF_A_START = 0.04;

  /** Now and then a simulated run takes several times its usual time in the kernel. */
  private static final double MARGIN = 3;

  private SystemTime() {}

  /**
   * In seconds, for a mean run. It is known only for the whole of a native run, and is not repeated
   * where {@code -elapsed} has made it an event.
   */
  static OptionalDouble of(Dataset data) {
    Ending ending = data.profile().nativeEnding().orElse(Ending.UNKNOWN);
    boolean whole =
        data.selection().thread().isEmpty()
            && data.selection().rank().isEmpty()
            && !data.profile().spans().leaveSamplesOut();
    return whole
            && ending.hasCpuTimes()
            && data.measures().stream().anyMatch(measure -> measure.meaning().equals("CPU_TIME"))
            && data.findMeasure(Measure.SYSTEM_TIME).isEmpty()
        ? OptionalDouble.of(ending.systemNanos() / 1e9)
        : OptionalDouble.empty();
  }

  /**
   * The same; or, of a simulated run, what the kernel took beyond all that the simulator may have
   * needed, if the simulator alone could not have taken so much. Threads also wait there for the
   * simulator, so it is known only of one.
   */
  public static OptionalDouble ofProgram(Dataset data) {
    Ending ending = data.profile().ending().orElse(Ending.UNKNOWN);
    if (data.profile().nativeEnding().isPresent()) {
      return of(data);
    }
    double all = ending.systemNanos() / 1e9;
    double simulators =
        OF_A_SECOND * (double) ending.userNanos() / 1e9
            + OF_AN_INSTRUCTION * data.profile().locations().size()
            + OF_A_START;
    boolean isTranslated =
        data.profile().run().changedVariables().stream()
            .noneMatch(each -> each.startsWith("VALGRIND_LIB"));
    return ending.hasCpuTimes()
            && all > MARGIN * simulators
            && isTranslated
            && data.profile().contexts().size() == 1
            && !data.profile().spans().leaveSamplesOut()
        ? OptionalDouble.of(all - simulators)
        : OptionalDouble.empty();
  }
}
