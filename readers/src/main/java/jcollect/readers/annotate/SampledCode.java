package jcollect.readers.annotate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.SystemPaths;

/** The files and routines in which a profile has locations. */
public final class SampledCode {
  private final Set<String> files = new HashSet<>();
  private final Set<String> seen = new HashSet<>();
  private final List<Frame> routines = new ArrayList<>();
  private final Map<String, List<Frame>> byBareName = new HashMap<>();
  private boolean lacksLines;

  static SampledCode of(Profile profile) {
    SampledCode code = new SampledCode();
    profile
        .locations()
        .forEach(location -> code.add(location, profile.modules().get(location.module())));
    return code;
  }

  /** For another thread's use. */
  public SampledCode copy() {
    SampledCode copy = new SampledCode();
    copy.files.addAll(files);
    copy.seen.addAll(seen);
    copy.routines.addAll(routines);
    copy.lacksLines = lacksLines;
    return copy;
  }

  /** Grows with each new file or routine. */
  public int size() {
    return files.size() + routines.size();
  }

  public void add(Location location, CodeModule module) {
    for (Frame frame : location.frames()) {
      if (!frame.file().isEmpty()) {
        files.add(frame.file());
      } else if (SystemPaths.isSystem(module.path()) || !module.isFile()) {
        continue;
      }
      if (!frame.routine().isEmpty() && seen.add(frame.routine() + "\0" + home(frame))) {
        routines.add(frame);
        lacksLines |= home(frame).isEmpty();
      }
    }
  }

  /** The file that defines a frame's routine; empty if there is no line table. */
  static String home(Frame frame) {
    return frame.routineFile().isEmpty() ? frame.file() : frame.routineFile();
  }

  Set<String> files() {
    return files;
  }

  /** Whether some routine of the user's is known only from a symbol table. */
  boolean lacksLines() {
    return lacksLines;
  }

  /** A frame of each routine that a compiler may have meant by a name. Ask once all are added. */
  List<Frame> named(String routine) {
    if (byBareName.isEmpty()) {
      for (Frame frame : routines) {
        for (String sharer : RoutineName.sharers(frame.routine())) {
          byBareName
              .computeIfAbsent(RoutineName.bare(sharer), name -> new ArrayList<>())
              .add(frame);
        }
      }
    }
    return byBareName.getOrDefault(RoutineName.bare(routine), List.of()).stream()
        .filter(frame -> RoutineName.mayBeSame(routine, frame.routine()))
        .toList();
  }
}
