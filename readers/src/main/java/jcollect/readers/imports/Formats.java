package jcollect.readers.imports;

import java.io.IOException;
import java.util.Optional;
import jcollect.events.base.UserError;
import jcollect.readers.imports.callgrind.Callgrind;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.gpulog.GpuLog;
import jcollect.readers.imports.likwid.Likwid;
import jcollect.readers.imports.perfdata.PerfData;
import jcollect.readers.imports.perfstat.PerfStat;

/** The foreign formats that are read, and those that are only known by sight. */
final class Formats {
  /** A larger text is read whole only if one of its ends has figures. */
  static final long MAX_SEARCHED_BYTES = 256L << 20;

  static final int END_BYTES = 4 << 20;

  private Formats() {}

  /** Throws for a format that is only known by sight. */
  static Optional<Importer> of(Input input) throws IOException {
    Optional<Importer> found = first(input, new PerfData(), new Callgrind());
    boolean unsearched =
        found.isEmpty()
            && input.storedBytes() > MAX_SEARCHED_BYTES
            && inLog(input.ends(END_BYTES)).isEmpty();
    if (found.isEmpty() && !unsearched) {
      found = inLog(input);
    }
    if (found.isPresent()) {
      return found;
    }
    Optional<UserError> refusal = Unreadable.explain(input);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    if (unsearched && input.isText() && input.head().indexOf('\n') >= 0) {
      throw new UserError(
          input.name() + " is not a profile",
          "it is text of over 256 MiB, so only its ends were searched for the figures of perf stat,"
              + " LIKWID or a GPU",
          "if they stand in its middle, pipe it in to search it all: jprof - < FILE");
    }
    return Optional.empty();
  }

  /** The formats that may stand anywhere in a job's output. */
  private static Optional<Importer> inLog(Input input) throws IOException {
    return input.isText() && GpuLog.SIGNS.or(Likwid.SIGNS).anyIn(input.text())
        ? first(input, new GpuLog(), new Likwid(), new PerfStat())
        : first(input, new PerfStat());
  }

  /** Whether it reads all of its input when it recognises it, and keeps what it found. */
  static boolean isOfLogs(Importer importer) {
    return importer instanceof GpuLog || importer instanceof Likwid || importer instanceof PerfStat;
  }

  private static Optional<Importer> first(Input input, Importer... importers) throws IOException {
    for (Importer importer : importers) {
      if (importer.recognises(input)) {
        return Optional.of(importer);
      }
    }
    return Optional.empty();
  }
}
