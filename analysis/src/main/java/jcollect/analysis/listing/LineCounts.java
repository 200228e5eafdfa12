package jcollect.analysis.listing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.source.Loop;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;

/** The counts of some code's lines and loops in one file. */
final class LineCounts {
  final String file;
  final String routine;

  /** What counts toward each line, as in the table by line. */
  final NavigableMap<Integer, Counts> own = new TreeMap<>();

  /** With the user's routines that are inlined there. */
  final NavigableMap<Integer, Counts> withInlined = new TreeMap<>();

  /** All that each loop holds, by its line. */
  final Map<Integer, Counts> loops = new HashMap<>();

  /** The full names of the routines that it covers. */
  final Set<String> routines = new HashSet<>();

  final Counts total;

  private LineCounts(String file, String routine, Counts total) {
    this.file = file;
    this.routine = routine;
    this.total = total;
  }

  /** For each file in which some frames lie. Line 0 stands for code that has no line. */
  static List<LineCounts> of(Dataset data, Grouping grouping, Predicate<Frame> wanted) {
    Map<String, LineCounts> files = new TreeMap<>();
    for (Map.Entry<Location, Counts> each : data.byLocation()) {
      List<Frame> chain = grouping.chain(each.getKey());
      // Recursion can be inlined, so a chain may pass a line or a loop twice.
      Set<Counts> reached = Collections.newSetFromMap(new IdentityHashMap<>());
      for (int i = 0; i < chain.size(); i++) {
        Frame frame = chain.get(i);
        Frame owner =
            wanted.test(frame)
                ? frame
                : chain.stream()
                    .skip(i + 1L)
                    .filter(wanted)
                    .filter(outer -> isWrittenIn(frame, outer, data))
                    .findFirst()
                    .orElse(null);
        if (owner != null) {
          LineCounts file =
              files.computeIfAbsent(
                  frame.file(), name -> new LineCounts(name, owner.routine(), data.newCounts()));
          file.routines.add(frame.fullName());
          file.reach(frame, i == 0, data, reached);
        }
      }
      reached.forEach(counts -> counts.add(each.getValue()));
    }
    return new ArrayList<>(files.values());
  }

  /** Whether an inlined routine's text lies within its caller's, as a lambda's does. */
  private static boolean isWrittenIn(Frame inner, Frame outer, Dataset data) {
    return inner.file().equals(outer.file())
        && data.outlines()
            .of(inner.file())
            .filter(
                outline ->
                    outline.routineAt(inner.line()).isPresent()
                        && outline.routineAt(inner.line()).equals(outline.routineAt(outer.line())))
            .isPresent();
  }

  /** For a file that has no counts. */
  static LineCounts none(String file, String routine, Dataset data) {
    return new LineCounts(file, routine, data.newCounts());
  }

  private void reach(Frame frame, boolean isOwn, Dataset data, Set<Counts> reached) {
    int line = frame.line();
    reached.add(total);
    reached.add(withInlined.computeIfAbsent(line, unseen -> data.newCounts()));
    if (isOwn) {
      reached.add(own.computeIfAbsent(line, unseen -> data.newCounts()));
    }
    for (Loop loop :
        data.outlines()
            .of(file)
            .map(outline -> outline.loopsAround(frame.lineForLoops()))
            .orElse(List.of())) {
      reached.add(loops.computeIfAbsent(loop.line(), unseen -> data.newCounts()));
    }
  }
}
