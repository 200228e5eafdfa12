package jcollect.events.output;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps every output from being more open than what went into it. Readers note each file that they
 * take text or code from. The notes are the process's, since all that one command reads may end up
 * in what it writes.
 */
public final class Privacy {
  private static final boolean HAS_MODES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final int OWNER = 0700;
  private static final int GROUP = 0070;
  private static final int OTHERS = 0007;
  private static final int READ = 0444;
  private static final int SEARCH = 0111;

  /** The inputs, and the folders above them, as they were when first read. */
  private static final Map<Path, Access> INPUTS = new ConcurrentHashMap<>();

  private static final AtomicInteger NOTES = new AtomicInteger();

  /** Who is let through: those of {@code GROUP} and {@code OTHERS} that have any bit set. */
  private record Access(int allowed, int groupId) {
    static Access of(Path path, int needed) throws IOException {
      return new Access(number(path, "mode") & needed, number(path, "gid"));
    }

    /** The bits that an output of that group may keep. */
    int mask(int outputGroupId) {
      boolean group = (allowed & GROUP) != 0;
      boolean others = (allowed & OTHERS) != 0;
      return outputGroupId == groupId
          ? OWNER | (group ? GROUP : 0) | (others ? OTHERS : 0)
          : OWNER | (group && others ? GROUP | OTHERS : 0);
    }
  }

  private Privacy() {}

  /** Takes a file whose content may go into an output. A pipe has no permissions to follow. */
  public static void noteInput(Path file) {
    try {
      if (HAS_MODES && Files.isRegularFile(file)) {
        Path real = file.toRealPath();
        INPUTS.put(real, Access.of(real, READ));
        for (Path folder = real.getParent();
            folder != null && !INPUTS.containsKey(folder);
            folder = folder.getParent()) {
          INPUTS.put(folder, Access.of(folder, SEARCH));
        }
        NOTES.incrementAndGet();
      }
    } catch (IOException gone) {
      // Then its reader gets nothing from it either.
    }
  }

  /** Whether only its owner may read it. */
  public static boolean isPrivate(Path file) throws IOException {
    return HAS_MODES && (Access.of(file, READ).allowed() & (GROUP | OTHERS)) == 0;
  }

  /** For a file whose inputs are not all known yet. */
  static FileAttribute<?>[] ownerOnly() {
    return HAS_MODES
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
        }
        : new FileAttribute<?>[0];
  }

  static int mode(Path file) throws IOException {
    return HAS_MODES ? number(file, "mode") & (OWNER | GROUP | OTHERS) : 0;
  }

  /** Gives an output as much of a mode as its inputs allow. */
  static void open(Path output, int mode) {
    try {
      if (HAS_MODES) {
        Files.setAttribute(output, "unix:mode", Output.at(output).allowed(mode));
      }
    } catch (IOException noModesThere) {
      // It stays as it was made.
    }
  }

  /** Where an output lies, and its group. */
  record Output(Path real, int groupId) {
    static Output at(Path path) throws IOException {
      Path real = path.toRealPath();
      return new Output(real, HAS_MODES ? number(real, "gid") : 0);
    }

    /** As much of a mode as the inputs so far allow it. */
    int allowed(int mode) {
      int allowed = mode;
      for (Map.Entry<Path, Access> input : INPUTS.entrySet()) {
        // A folder above both guards the output too.
        if (!real.startsWith(input.getKey())) {
          allowed &= input.getValue().mask(groupId);
        }
      }
      return allowed;
    }
  }

  /** Changes whenever an input is noted. */
  static int notes() {
    return NOTES.get();
  }

  private static int number(Path path, String name) throws IOException {
    return (int) Files.getAttribute(path, "unix:" + name);
  }
}
