package jcollect.events.output;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;

/**
 * The names that stand in for one that is taken: NAME+2, NAME+3 and so on, and NAME+100_2 for a
 * task of an array. Users seldom put a plus in a name, so their own files are not taken for these.
 * What has such a name is never displaced.
 */
final class Siblings {
  private static final String PAGE_ENDING = ".html";
  private static final int MAX_LINKS = 40;

  private Siblings() {}

  /** The place that a name stands for. A link is followed, unless it leads to a user's own file. */
  static Path place(Path name, FileKind kind) throws IOException {
    Path path = name;
    for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(path); links++) {
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    return path.equals(name) || Files.isDirectory(path) || kind.mayReplace(path) ? path : name;
  }

  static Path named(Path path, String tag) {
    String name = OsText.name(path);
    String ending = name.endsWith(PAGE_ENDING) ? PAGE_ENDING : "";
    return OsText.path(name.substring(0, name.length() - ending.length()) + "+" + tag + ending);
  }

  /** Moves a file or folder to the first free name, which no one else can take meanwhile. */
  static Path moveToFree(Path moved, Path path, String task) throws IOException {
    for (int number = task.isEmpty() ? 2 : 1; ; number++) {
      Path free = named(path, number == 1 ? task : (task.isEmpty() ? "" : task + "+") + number);
      try {
        if (Files.isDirectory(moved)) {
          Files.createDirectory(free);
        } else {
          Files.createFile(free);
        }
      } catch (FileAlreadyExistsException taken) {
        continue;
      }
      try {
        return Files.move(moved, free, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        Files.deleteIfExists(free);
        throw e;
      }
    }
  }

  /** Those that exist, in no order; none if the folder cannot be listed. */
  static List<Path> of(Path path) {
    String start = OsText.name(path) + "+";
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path.resolveSibling(""))) {
      for (Path entry : entries) {
        String name = OsText.name(entry);
        if (name.startsWith(start)
            && Pattern.matches("[0-9a-f_+]+", name.substring(start.length()))) {
          found.add(entry);
        }
      }
    } catch (IOException | DirectoryIteratorException unlisted) {
      // Then only the name itself is known.
    }
    return found;
  }

  /** A place as the user would name it, given the name that it was derived from. */
  static String spelling(Path place, String name) {
    String whole = OsText.name(place);
    String absolute = OsText.name(OsText.path(name));
    String folder = absolute.substring(0, absolute.lastIndexOf('/') + 1);
    String plain = name.replaceFirst("/+$", "");
    return whole.startsWith(folder)
        ? plain.substring(0, plain.lastIndexOf('/') + 1) + whole.substring(folder.length())
        : whole;
  }
}
