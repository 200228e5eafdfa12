package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.ModuleKind;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.recording.FileIdentity;
import org.jspecify.annotations.Nullable;

/** Finds the files that a recording ran, and never takes another build for one. */
final class Binaries {
  /**
   * The outcome of a search.
   *
   * @param buildId empty if none was recorded
   * @param problem why a file that is there was not taken; or empty
   */
  record Found(String buildId, Optional<Binary> binary, long builtMillis, String problem) {}

  private final Header header;
  private final Surroundings around;
  private final Debuginfod servers;
  private final Map<List<String>, Found> found = new HashMap<>();

  Binaries(Header header, Surroundings around, Debuginfod servers) {
    this.header = header;
    this.around = around;
    this.servers = servers;
  }

  Found of(Code code) {
    String path = code.file.path();
    Set<String> ids =
        code.file.buildId().isEmpty() ? header.buildIdsOf(path) : Set.of(code.file.buildId());
    if (ids.size() > 1) {
      return missing("", "several builds of it ran");
    }
    String id = ids.isEmpty() ? "" : ids.iterator().next();
    if (!path.startsWith("/") && ModuleKind.of(path) != ModuleKind.VDSO) {
      return missing("", "");
    }
    return found.computeIfAbsent(
        List.of(path, id, id.isEmpty() ? Long.toString(code.file.inode()) : ""),
        key -> id.isEmpty() ? withoutId(code.file) : search(id, List.of(path)));
  }

  /** A file that has that build ID, at one of those recorded paths or wherever builds are kept. */
  Optional<Binary> withId(String id, List<String> paths) {
    return search(id, paths).binary();
  }

  private Found search(String id, List<String> paths) {
    List<String> candidates = new ArrayList<>();
    for (String path : paths.stream().filter(each -> each.startsWith("/")).toList()) {
      candidates.addAll(around.underSymfs(path));
      Collections.addAll(candidates, path, around.besideRecording(OsText.baseName(path)));
    }
    int byName = candidates.size();
    candidates.addAll(around.cached(id, paths.contains(CodeModule.VDSO) ? "vdso" : "elf"));
    String problem = "";
    Binary best = null;
    long built = around.recordedByMillis();
    for (int i = 0;
        i < candidates.size() && (best == null || !best.file().has(".debug_info"));
        i++) {
      Binary binary = open(candidates.get(i));
      if (binary != null && !isBuild(binary, id)) {
        problem = "the file here is another build";
      } else if (binary != null && (best == null || binary.file().has(".debug_info"))) {
        best = binary;
        built = i < byName ? Math.min(built, modified(candidates.get(i))) : built;
      }
    }
    // A kernel's image is too large to fetch for its names alone.
    if (best == null && paths.size() == 1) {
      best =
          servers
              .fetch(id, "executable")
              .map(Binaries::open)
              .filter(binary -> isBuild(binary, id))
              .orElse(null);
    }
    return best == null
        ? missing(id, problem)
        : new Found(id, Optional.of(withDebugFile(best, id)), built, "");
  }

  private Binary withDebugFile(Binary binary, String id) {
    if (binary.file().has(".debug_info") || id.length() <= 2) {
      return binary;
    }
    List<String> candidates =
        new ArrayList<>(
            around.cached(id, "debug").stream().filter(path -> path.endsWith("/debug")).toList());
    candidates.addAll(
        around.underSymfs(
            "/usr/lib/debug/.build-id/" + id.substring(0, 2) + "/" + id.substring(2) + ".debug"));
    return binary.withDebugFiles(candidates, () -> servers.fetch(id, "debuginfo"));
  }

  /** With no build ID, only the user, the inode or the machine can vouch for a file. */
  private Found withoutId(FileIdentity file) {
    List<String> candidates =
        new ArrayList<>(file.path().startsWith("/") ? around.underSymfs(file.path()) : List.of());
    String problem = "";
    if (file.path().startsWith("/") && Files.isRegularFile(OsText.path(file.path()))) {
      long inode = inode(file.path());
      boolean same =
          (file.inode() != 0 && inode != 0) ? inode == file.inode() : around.isSameMachine();
      if (same && modified(file.path()) <= around.recordedByMillis()) {
        candidates.add(file.path());
      } else {
        problem = "no build ID was recorded, and the file here may be another";
      }
    }
    for (String candidate : candidates) {
      Binary binary = open(candidate);
      if (binary != null) {
        return new Found("", Optional.of(binary), modified(candidate), "");
      }
    }
    return missing("", problem);
  }

  private static Found missing(String id, String problem) {
    return new Found(id, Optional.empty(), 0, problem);
  }

  /** perf keeps at most 20 bytes of an ID, and old versions pad a shorter one with zeros. */
  private static boolean isBuild(Binary binary, String id) {
    String zeros = "0".repeat(40);
    return !binary.buildId().isEmpty()
        && (binary.buildId() + zeros).regionMatches(0, id + zeros, 0, zeros.length());
  }

  private static @Nullable Binary open(String file) {
    try {
      return Files.isRegularFile(OsText.path(file)) ? Binary.open(OsText.path(file)) : null;
    } catch (IOException notElf) {
      return null;
    }
  }

  private static long modified(String file) {
    try {
      return Files.getLastModifiedTime(OsText.path(file)).toMillis();
    } catch (IOException e) {
      return Long.MAX_VALUE;
    }
  }

  private static long inode(String file) {
    try {
      return (Long) Files.getAttribute(OsText.path(file), "unix:ino");
    } catch (IOException | UnsupportedOperationException e) {
      return 0;
    }
  }
}
