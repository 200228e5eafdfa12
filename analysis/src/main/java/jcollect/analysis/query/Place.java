package jcollect.analysis.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Outlines;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SystemPaths;

/**
 * Where an instruction counts, and what else it counts toward.
 *
 * @param frame by loop, its line is the loop's, or 0 outside any
 * @param around by loop, the places of the loops that hold this one, in callers that inline it too
 */
record Place(Frame frame, Optional<Loop> loop, List<Place> around) {

  /** The column of line 0 that stands for code that is known to be in no loop. */
  static final int OUTSIDE_LOOPS = 1;

  static Place of(Frame frame) {
    return new Place(frame, Optional.empty(), List.of());
  }

  /**
   * An inlined routine with no loop of its own belongs to the loop that calls it.
   *
   * @param frames an inline chain, from the frame that counts outward
   */
  static Place byLoop(List<Frame> frames, Outlines outlines) {
    List<Place> places = new ArrayList<>();
    for (Frame frame : frames) {
      for (Loop loop :
          outlines
              .of(frame.file())
              .map(outline -> outline.loopsAround(frame.lineForLoops()))
              .orElse(List.of())) {
        // A lambda's frame and its caller's can lie in one loop, which is then the caller's.
        Place place = new Place(atLine(frame, loop.line()), Optional.of(loop), List.of());
        int same = 0;
        while (same < places.size() && !places.get(same).isAt(place)) {
          same++;
        }
        if (same < places.size()) {
          places.set(same, place);
        } else {
          places.add(place);
        }
      }
    }
    // With no text, nobody can say that the inlined routine has no loop.
    String file = frames.get(0).file();
    boolean unknown =
        frames.get(0).lineForLoops() > 0
            && !SystemPaths.isSystem(file)
            && outlines.of(file).isEmpty();
    if (places.isEmpty()
        && frames.stream().allMatch(frame -> frame.lineForLoops() > 0)
        && outlines.of(file).isPresent()) {
      Frame own = frames.get(0);
      return of(
          new Frame(own.routine(), own.fullName(), own.routineFile(), file, 0, OUTSIDE_LOOPS));
    }
    return places.isEmpty() || unknown
        ? new Place(atLine(frames.get(0), 0), Optional.empty(), places)
        : new Place(places.get(0).frame, places.get(0).loop, places.subList(1, places.size()));
  }

  private boolean isAt(Place other) {
    return frame.line() == other.frame.line() && frame.file().equals(other.frame.file());
  }

  private static Frame atLine(Frame frame, int line) {
    return new Frame(frame.routine(), frame.fullName(), frame.routineFile(), frame.file(), line, 0);
  }
}
