package jcollect.record;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.profile.Diagnostic;
import jcollect.profile.SourceText;
import jcollect.profile.SystemPaths;
import jcollect.store.ProfileWriter;

/** Puts the text of sampled files into the profile, each once. */
final class Sources {
  static final int MAX_FILE_BYTES = 16 << 20;

  private static final long CLOCK_SLACK_MILLIS = 2000;

  private final ProfileWriter writer;
  private final Set<String> seen = new HashSet<>();

  Sources(ProfileWriter writer) {
    this.writer = writer;
  }

  void keep(String name, long binaryModifiedMillis) {
    if (!name.startsWith("/") || !seen.add(name) || SystemPaths.isSystem(name)) {
      return;
    }
    Path file = OsText.path(name);
    try {
      if (!Files.isRegularFile(file)) {
        return;
      }
      if (Files.size(file) > MAX_FILE_BYTES) {
        writer.add(
            Diagnostic.note(name + " is over the limit of 16 MiB, so its text is not stored."));
        return;
      }
      boolean newer =
          Files.getLastModifiedTime(file).toMillis() - CLOCK_SLACK_MILLIS > binaryModifiedMillis;
      writer.add(new SourceText(name, OsText.decode(Files.readAllBytes(file)), newer));
    } catch (IOException e) {
      writer.add(
          Diagnostic.note("The text of " + name + " is not stored: " + UserError.reason(e) + "."));
    }
  }
}
