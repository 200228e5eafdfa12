package jcollect.readers.imports;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** Finds the files of a profile that another tool has spread over several. */
final class FileSet {

  private FileSet() {}

  /** The header of a folder from {@code perf record --threads}; else empty. */
  static Optional<String> perfHeaderIn(String folder) {
    String header = folder.replaceFirst("/*$", "/data");
    return Files.isRegularFile(OsText.path(header)) ? Optional.of(header) : Optional.empty();
  }

  /**
   * The files of {@code callgrind --separate-threads=yes}, given the empty file whose name they
   * extend, that name alone, or a folder that has one run's. Otherwise none.
   */
  static List<String> callgrindThreads(String name) throws IOException {
    Path path = OsText.path(name);
    boolean folder = Files.isDirectory(path);
    if (name.equals("-")
        || (!folder
            && Files.exists(path)
            && !(Files.isRegularFile(path) && Files.size(path) == 0))) {
      return List.of();
    }
    String within =
        folder ? name.replaceFirst("/*$", "/") : name.substring(0, name.lastIndexOf('/') + 1);
    Path listed = OsText.path(within.isEmpty() ? "." : within);
    if (!Files.isDirectory(listed) || !Files.isReadable(listed)) {
      return List.of();
    }
    String stem = folder ? "callgrind\\.out\\.\\d+" : Pattern.quote(OsText.baseName(name));
    Pattern member = Pattern.compile("(" + stem + ")(?:\\.\\d{1,6})?-\\d{2,6}");
    Map<String, List<String>> runs = new TreeMap<>();
    try (Stream<Path> files = Files.list(listed)) {
      for (Path file : files.sorted().toList()) {
        Matcher found = member.matcher(OsText.baseName(OsText.name(file)));
        if (found.matches() && Files.isRegularFile(file)) {
          runs.computeIfAbsent(within + found.group(1), run -> new ArrayList<>())
              .add(within + found.group());
        }
      }
    }
    if (runs.size() > 1) {
      throw new UserError(
          "cannot read " + name + " as one profile",
          "it has callgrind's files of " + runs.size() + " processes",
          "name one: " + Names.some(runs.keySet(), 4));
    }
    return runs.values().stream().findFirst().orElse(List.of());
  }
}
