package jcollect.cli.jprof;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** jprof's views by name. A view's classes are loaded only when it is asked for. */
public final class Views {
  private record Entry(String name, String about, Supplier<Subcommand> command) {}

  private Views() {}

  private static List<Entry> all() {
    return List.of(
        new Entry(
            "source",
            "Hot loops, with counts and the compiler's remarks",
            () -> new SourceCommand()),
        new Entry(
            "remarks",
            "The remarks of a profile, a build log or a binary",
            () -> new RemarksCommand()),
        new Entry(
            "compare",
            "Whether a change helped: two profiles, or a sweep of many",
            () -> new CompareCommand(new HtmlCommand())),
        new Entry("advise", "Why the hot loops miss, and what to try", () -> new AdviseCommand()),
        new Entry(
            "reuse", "Working sets, and misses in caches of other sizes", () -> new ReuseCommand()),
        new Entry(
            "import",
            "Save another tool's data as a profile to carry home",
            () -> new ImportCommand()),
        new Entry(
            "export",
            "For pprof, KCachegrind, flame graphs, speedscope or Perfetto",
            () -> new ExportCommand()),
        new Entry(
            "gpu", "Kernels, transfers, CUDA calls and OpenACC, explained", () -> new GpuCommand()),
        new Entry("openmp", "Where OpenMP threads work and wait", () -> new RuntimeCommand(true)),
        new Entry(
            "mpi", "Where MPI ranks wait, and what they send", () -> new RuntimeCommand(false)),
        new Entry("html", "The visual profiler: one offline page", () -> new HtmlCommand()),
        new Entry("calls", "Call trees, from the top or the bottom", () -> new CallsCommand()),
        new Entry(
            "elapsed", "Wall-clock time of routines and regions", () -> new ElapsedCommand()));
  }

  public static List<String> names() {
    return all().stream().map(Entry::name).toList();
  }

  static Optional<Subcommand> named(String name) {
    return all().stream()
        .filter(view -> view.name().equals(name))
        .findFirst()
        .map(view -> view.command().get());
  }

  static String listing() {
    return all().stream()
        .map(view -> String.format(Locale.ROOT, "  %-22s%s\n", view.name(), view.about()))
        .collect(Collectors.joining());
  }
}
