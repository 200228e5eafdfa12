package jcollect.query;

import java.util.List;
import jcollect.profile.Frame;
import jcollect.profile.SystemPaths;

/** Which frame of an inline chain an instruction counts toward. */
public enum Inlining {
  /** The innermost frame that is not in a system header. */
  USER,
  INNERMOST,
  OUTERMOST;

  /** Takes a chain that is not empty, innermost frame first. */
  Frame choose(List<Frame> frames) {
    for (Frame frame : frames.subList(0, frames.size() - 1)) {
      if (this == INNERMOST || (this == USER && !SystemPaths.isSystem(frame.file()))) {
        return frame;
      }
    }
    return frames.get(frames.size() - 1);
  }
}
