package jcollect.analysis.query;

import java.util.List;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SystemPaths;

/** Which frame of an inline chain an instruction counts toward. */
public enum Inlining {
  /** The innermost frame that is not in a system header. */
  USER,
  INNERMOST,
  OUTERMOST;

  /** Takes a chain that is not empty, innermost frame first, and gives an index. */
  int choose(List<Frame> frames) {
    return switch (this) {
      case USER -> SystemPaths.usersFrame(frames);
      case INNERMOST -> 0;
      case OUTERMOST -> frames.size() - 1;
    };
  }
}
