package jcollect.events.base;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Compares paths from their ends, since a build's folder is seldom where the reader is. */
public final class PathSuffix {
  private PathSuffix() {}

  /**
   * A path's names, with {@code .} and {@code ..} worked out as far as they can be, then dropped.
   */
  public static List<String> parts(String path) {
    List<String> parts = new ArrayList<>();
    for (String part : path.replace('\\', '/').split("/")) {
      if (part.equals("..")) {
        parts.subList(Math.max(0, parts.size() - 1), parts.size()).clear();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return parts;
  }

  /** How many names two paths share at their ends. */
  public static int shared(List<String> one, List<String> other) {
    int count = 0;
    while (count < Math.min(one.size(), other.size())
        && one.get(one.size() - 1 - count).equals(other.get(other.size() - 1 - count))) {
      count++;
    }
    return count;
  }

  /** Those of the candidates that share most with a path; none if no file name is the same. */
  public static List<String> closest(String path, Collection<String> candidates) {
    List<String> sought = parts(path);
    List<String> best = new ArrayList<>();
    int most = 1;
    for (String candidate : candidates) {
      if (candidate.equals(path)) {
        return List.of(candidate);
      }
      int shared = shared(sought, parts(candidate));
      if (shared > most) {
        best.clear();
        most = shared;
      }
      if (shared == most) {
        best.add(candidate);
      }
    }
    return best;
  }
}
