package jcollect.collector.helper;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jcollect.collector.linux.Folders;
import jcollect.collector.linux.Libc;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** The user's private folder for native helpers. */
public final class HelperCache {
  private HelperCache() {}

  /** The first candidate that no one else can write to, and from which programs can run. */
  public static Path folder(Environment environment, String helper) {
    List<String> candidates = new ArrayList<>();
    environment.get("XDG_CACHE_HOME").ifPresent(cache -> candidates.add(cache + "/jcollect"));
    environment.get("HOME").ifPresent(home -> candidates.add(home + "/.cache/jcollect"));
    for (String temporary : environment.temporaryFolders()) {
      candidates.add(temporary + "/jcollect-cache-" + Libc.geteuid());
    }
    Set<String> reasons = new LinkedHashSet<>();
    for (String candidate : candidates) {
      try {
        if (candidate.startsWith("/")) {
          return checked(OsText.path(candidate));
        }
      } catch (IOException e) {
        reasons.add(candidate + ": " + UserError.reason(e));
      }
    }
    throw new UserError(
        "there is nowhere to keep the " + helper,
        String.join("; ", reasons),
        "set XDG_CACHE_HOME to a folder of your own from which programs can run");
  }

  private static Path checked(Path folder) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path real = folder.toRealPath();
    Folders.checkPrivate(real);
    Path probe = real.resolve("can-run");
    if (!Files.exists(probe)) {
      Files.write(probe, new byte[0]);
    }
    if (!Files.isExecutable(probe)) {
      Files.setPosixFilePermissions(probe, PosixFilePermissions.fromString("rwx------"));
    }
    if (!Files.isExecutable(probe)) {
      throw new IOException("it is mounted noexec");
    }
    return real;
  }
}
