package jcollect.readers.imports;

import java.util.Optional;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.readers.imports.foreign.Input;

/** Formats that are known by sight, but not read. */
final class Unreadable {
  private static final Pattern PGPROF = Pattern.compile("(?:PROF|DWARF) +(?:NOD?ALL|NODE|ALL|\\d)");
  private static final Pattern SCRIPT =
      Pattern.compile(
          "(?m)^.{1,40} \\d+(?:/\\d+)? +(?:\\[\\d+\\] +)?\\d+\\.\\d{6,9}: +\\d+ +\\S+:");

  private Unreadable() {}

  /** Names the format and the way on, if it is one of them. */
  static Optional<UserError> explain(Input input) {
    String head = input.head();
    String start = head.substring(0, Math.min(head.length(), 4096));
    if (head.startsWith("gmon")) {
      return refuse(
          input,
          "it is gprof's gmon.out",
          "read it with gprof PROGRAM gmon.out; or build without -pg and record with: jcollect"
              + " -stacks ./program");
    } else if (PGPROF.matcher(start).lookingAt()
        || OsText.baseName(input.name()).equals("pgprof.out")) {
      return refuse(
          input,
          "it is PGI's pgprof.out",
          "record again with jcollect, which takes pgcollect's options: jcollect -time ./program");
    } else if (head.startsWith("NVIDIA Tegra Profiler Report")
        || input.name().endsWith(".nsys-rep")
        || input.name().endsWith(".qdrep")) {
      return refuse(
          input,
          "it is a report of Nsight Systems (.nsys-rep), which only NVIDIA's tools can read",
          "print it with nsys stats FILE, or record again with: jcollect -cuda ./program");
    } else if (head.startsWith("NVR\0") || input.name().endsWith(".ncu-rep")) {
      return refuse(
          input,
          "it is a report of Nsight Compute (.ncu-rep), which only NVIDIA's tools can read",
          "print it with ncu -i FILE, and give jprof that text");
    } else if (head.contains("==PROF== ")) {
      return refuse(
          input,
          "it is a log of Nsight Compute without the metrics of any kernel",
          head.contains("ERR_NVGPUCTRPERM")
              ? "ask your administrator for access to the GPU's counters, and run ncu again"
              : "if ncu wrote a report, print that with ncu -i FILE");
    } else if (head.contains("Time (%)") && head.contains("Total Time")) {
      return refuse(
          input,
          "it has no table of nsys stats on CUDA's kernels, transfers or calls that can be read",
          "print them with nsys stats -r cuda_gpu_kern_sum,cuda_gpu_mem_time_sum,cuda_api_sum"
              + " FILE");
    } else if (head.contains("# GID")) {
      return refuse(
          input, "it is a timeline of likwid-perfctr -t", "run likwid-perfctr without -t");
    } else if (head.startsWith("SQLite format 3")) {
      return refuse(
          input,
          "it is an SQLite database, such as nvprof -o and nsys export write",
          "print it with nvprof -i FILE or nsys stats FILE, or record again with: jcollect -cuda"
              + " ./program");
    } else if (head.startsWith("(\265/\375")
        || head.startsWith("\3757zXZ")
        || head.startsWith("BZh")
        || head.startsWith("PK\3\4")
        || head.startsWith("ustar", 257)) {
      return refuse(
          input,
          "it is an archive, or is compressed with zstd, xz or bzip2",
          "unpack it, or pipe it in: xzcat FILE | jprof -. What perf archive makes belongs in"
              + " ~/.debug");
    } else if (start.contains("\n# Samples: ")
        || start.startsWith("# Samples: ")
        || SCRIPT.matcher(start).find()) {
      return refuse(
          input,
          "it is text from perf report or perf script",
          "name the perf.data that it was made from");
    }
    return Optional.empty();
  }

  private static Optional<UserError> refuse(Input input, String observed, String remedy) {
    return Optional.of(new UserError("cannot read " + input.name(), observed, remedy));
  }
}
