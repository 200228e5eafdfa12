package jcollect.analysis.report;

import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;

/** Places in the source, as sentences and tables for people give them. */
public final class Positions {
  private Positions() {}

  /** "solver.f90:12", or empty. */
  public static String of(Frame frame) {
    return frame.line() == 0 ? "" : OsText.baseName(frame.file()) + ":" + frame.line();
  }

  /** "sweep (solver.f90:12)", or the routine alone. */
  public static String withRoutine(Frame frame) {
    return frame.routine() + (frame.line() == 0 ? "" : " (" + of(frame) + ")");
  }
}
