package jcollect.readers.annotate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import jcollect.events.base.Names;
import jcollect.events.base.PathSuffix;
import jcollect.events.profile.Diagnostic;

/**
 * Matches the files that logs name to sampled ones, by the longest path suffix.
 *
 * <p>A spelling <em>agrees</em> with a file if it is all a suffix of it. One that only ends alike
 * may come from a build in another folder, or may be another file of that name. It is taken only if
 * no spelling comes closer.
 */
final class FileMatches {
  private final Map<String, List<String>> sampledByName = new HashMap<>();
  private final Map<String, List<String>> candidates = new HashMap<>();
  private final Set<Diagnostic> warnings = new LinkedHashSet<>();

  FileMatches(Set<String> sampled) {
    for (String file : new TreeSet<>(sampled)) {
      sampledByName.computeIfAbsent(name(file), name -> new ArrayList<>()).add(file);
    }
  }

  private static String name(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  /** The sampled files that a spelling is closest to: none, one, or several that tie. */
  List<String> closest(String spelling) {
    List<String> alike = sampledByName.get(name(spelling));
    return alike == null
        ? List.of()
        : candidates.computeIfAbsent(spelling, path -> PathSuffix.closest(path, alike));
  }

  /** Of the spellings that have one closest file, those that stand for it. */
  Map<String, String> settle(Set<String> spellings) {
    Map<String, List<String>> byFile = new TreeMap<>();
    for (String spelling : new TreeSet<>(spellings)) {
      if (closest(spelling).size() == 1) {
        byFile.computeIfAbsent(closest(spelling).get(0), file -> new ArrayList<>()).add(spelling);
      }
    }
    Map<String, String> settled = new HashMap<>();
    byFile.forEach(
        (file, rivals) -> choose(file, rivals).forEach(spelling -> settled.put(spelling, file)));
    return settled;
  }

  private List<String> choose(String file, List<String> rivals) {
    List<String> parts = PathSuffix.parts(file);
    ToIntFunction<String> shared = spelling -> PathSuffix.shared(parts, PathSuffix.parts(spelling));
    List<String> agreeing =
        rivals.stream()
            .filter(
                spelling ->
                    shared.applyAsInt(spelling)
                        == Math.min(parts.size(), PathSuffix.parts(spelling).size()))
            .toList();
    if (!agreeing.isEmpty()) {
      return agreeing;
    }
    List<String> closest = PathSuffix.closest(file, rivals);
    if (closest.stream().map(PathSuffix::parts).distinct().count() > 1) {
      warnings.add(
          Diagnostic.warning(
              "The remarks on "
                  + Names.some(closest, 3)
                  + " match "
                  + file
                  + " equally, so none of them is shown. Give -remarks the log of that file"
                  + " alone."));
      return List.of();
    }
    if (shared.applyAsInt(closest.get(0)) == 1) {
      warnings.add(
          Diagnostic.note(
              "The remarks on "
                  + closest.get(0)
                  + " are taken for "
                  + file
                  + " by its name alone."));
    }
    return closest;
  }

  void noteTie(String subject, List<String> files) {
    warnings.add(
        Diagnostic.warning(
            "The remarks on "
                + subject
                + " match "
                + Names.some(files, 3)
                + " equally, so they are not shown. Compile with paths that tell the files"
                + " apart."));
  }

  List<Diagnostic> warnings() {
    return List.copyOf(warnings);
  }
}
