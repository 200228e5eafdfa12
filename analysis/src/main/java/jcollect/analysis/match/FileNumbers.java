package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.query.Dataset;
import jcollect.events.base.PathSuffix;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;

/**
 * Gives a source file the same number in every profile: by its path's end, or else its routines.
 */
final class FileNumbers {
  private static final int LONGEST_SUFFIX = 4;

  private record File(String path, List<String> parts, Set<Integer> routines) {}

  private final List<Map<String, Integer>> numbers = new ArrayList<>();

  FileNumbers(List<Dataset> sides, RoutineNumbers routines) {
    List<File> known = new ArrayList<>();
    for (int side = 0; side < sides.size(); side++) {
      List<File> fresh = list(sides.get(side).profile(), side, routines);
      Pairing<File> pairing = new Pairing<>(known, fresh);
      pairing.by(File::path);
      for (int length = LONGEST_SUFFIX; length > 0; length--) {
        int kept = length;
        pairing.by(
            file ->
                file.parts().subList(Math.max(0, file.parts().size() - kept), file.parts().size()));
      }
      pairing.byLikeness(File::routines);
      int[] found = pairing.finish();
      numbers.add(
          IntStream.range(0, found.length)
              .boxed()
              .collect(Collectors.toMap(i -> fresh.get(i).path(), i -> found[i])));
    }
  }

  /** -1 for code that has no file. */
  int of(int side, String path) {
    return numbers.get(side).getOrDefault(path, -1);
  }

  private static List<File> list(Profile profile, int side, RoutineNumbers routines) {
    Map<String, File> files = new LinkedHashMap<>();
    Function<String, File> blank = path -> new File(path, PathSuffix.parts(path), new HashSet<>());
    for (Location location : profile.locations()) {
      for (Frame frame : location.frames()) {
        files.computeIfAbsent(frame.file(), blank);
      }
    }
    for (RoutineNumbers.Routine routine : routines.on(side)) {
      files
          .computeIfAbsent(routine.frame().routineFile(), blank)
          .routines()
          .add(routines.of(side, routine.frame(), routine.modulePath()));
    }
    files.remove("");
    return List.copyOf(files.values());
  }
}
