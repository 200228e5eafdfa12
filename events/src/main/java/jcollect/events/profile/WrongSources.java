package jcollect.events.profile;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds stored texts that cannot be what was compiled. gcc records no checksum, and copying a
 * binary renews its date; but once lines have moved, some of the code falls on blank ones.
 */
public final class WrongSources {
  private static final int FEWEST_MISFITS = 2;
  private static final double LEAST_SHARE_OF_MISFITS = 0.02;

  private WrongSources() {}

  /** The paths of those that fail their checksum, or do not fit the line table. */
  public static Set<String> in(Profile profile) {
    Map<String, Set<Integer>> compiled = new HashMap<>();
    for (String path : profile.sources().keySet()) {
      compiled.put(path, new HashSet<>());
    }
    for (MachineCode code : profile.build().code()) {
      for (MachineCode.Line line : code.lines()) {
        Set<Integer> lines = compiled.get(line.file());
        if (lines != null && line.line() > 0) {
          lines.add(line.line());
        }
      }
    }
    Set<String> wrong = new TreeSet<>();
    for (SourceText source : profile.sources().values()) {
      if (source.failsChecksum()
          || misfits(source, compiled.getOrDefault(source.path(), Set.of()))) {
        wrong.add(source.path());
      }
    }
    return wrong;
  }

  private static boolean misfits(SourceText source, Set<Integer> compiled) {
    if (compiled.size() < FEWEST_MISFITS) {
      return false;
    }
    List<String> lines = source.lines();
    int misfits = 0;
    for (int line : compiled) {
      misfits += line > lines.size() || lines.get(line - 1).isBlank() ? 1 : 0;
    }
    return misfits >= Math.max(FEWEST_MISFITS, LEAST_SHARE_OF_MISFITS * compiled.size());
  }
}
