package jcollect.readers.imports;

import java.io.IOException;
import java.util.Optional;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import org.jspecify.annotations.Nullable;

/**
 * The importer of the log that a command read last. It holds all of the log's runs, so the log is
 * parsed once, however many of them are shown.
 */
public final class LatestLog {
  private String name = "";
  private @Nullable Importer importer;

  /** Like {@link Formats#of}. */
  Optional<Importer> formatOf(Input input) throws IOException {
    synchronized (this) {
      if (importer != null && name.equals(input.name())) {
        return Optional.of(importer);
      }
    }
    Optional<Importer> found = Formats.of(input);
    synchronized (this) {
      name = input.name();
      importer = found.filter(Formats::isOfLogs).orElse(null);
    }
    return found;
  }
}
