package jcollect.readers.imports.gpulog;

import java.io.IOException;
import java.util.List;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/** The importer of a job's log. The log is read once, however often it is asked for. */
public final class GpuLog implements Importer {
  /** So that a large log of another kind is hardly delayed. */
  public static final Words SIGNS =
      new Words(
          "ccelerator",
          "icenum=",
          "ling result",
          "Time(%)",
          "Grid Size",
          "Grid X",
          "Time (%)",
          "[CUDA ",
          "CorrId",
          ", Stream ",
          "nvocations",
          "Kernel Name");

  private @Nullable LogReader log;

  @Override
  public boolean recognises(Input input) throws IOException {
    return input.isText() && SIGNS.anyIn(input.text()) && !read(input).runs().isEmpty();
  }

  @Override
  public List<String> parts(Input input) throws IOException {
    return read(input).runs().stream().map(LoggedRun::describe).toList();
  }

  @Override
  public void convert(Input input, int part, ImportOptions options, Destination to)
      throws IOException {
    new LoggedProfile(read(input).runs().get(part), to)
        .write(input, options, read(input).hasRemarks());
  }

  private LogReader read(Input input) throws IOException {
    if (log == null) {
      LogReader reader = new LogReader(input.name());
      reader.read(input.lines());
      log = reader;
    }
    return log;
  }
}
