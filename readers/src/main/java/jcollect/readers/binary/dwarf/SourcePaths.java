package jcollect.readers.binary.dwarf;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import jcollect.events.base.OsText;

/** Gives each source file one spelling, however the compiler reached it. */
final class SourcePaths {
  private static final int PATH_MAX = 4096;

  private final Map<String, String> normalised = new HashMap<>();
  private final Map<String, String> unlinked = new HashMap<>();

  static String join(String folder, String name) {
    return folder.isEmpty() || name.startsWith("/") ? name : folder + "/" + name;
  }

  /** Removes {@code .}, {@code ..} and doubled slashes, without changing which file is meant. */
  String normalise(String path) {
    return path.length() > PATH_MAX ? path : normalised.computeIfAbsent(path, this::simplify);
  }

  private String simplify(String path) {
    boolean absolute = path.startsWith("/");
    String result = ""; // Each part follows a slash.
    for (String part : path.split("/")) {
      if (part.equals("..") && absolute) {
        result = parent(unlinked.computeIfAbsent(result, SourcePaths::followLink));
      } else if (part.equals("..") && !result.isEmpty() && !result.endsWith("/..")) {
        result = parent(result);
      } else if (!part.isEmpty() && !part.equals(".")) {
        result += "/" + part;
      }
    }
    return absolute || result.isEmpty() ? result : result.substring(1);
  }

  private static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** After a symbolic link, {@code ..} leads to the parent of its target. */
  private static String followLink(String folder) {
    try {
      boolean link = !folder.isEmpty() && Files.isSymbolicLink(OsText.path(folder));
      return link ? OsText.name(OsText.path(folder).toRealPath()) : folder;
    } catch (IOException dangling) {
      return folder;
    }
  }
}
