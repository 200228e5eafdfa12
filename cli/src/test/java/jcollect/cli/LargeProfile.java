package jcollect.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Host;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Run;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Simulation;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Unit;
import jcollect.events.store.ProfileWriter;

/**
 * Writes a made-up profile of 10,000 routines on 256 threads, with a GPU stream. Its first routine
 * has a name of 10,000 characters, in a file of 100,000 lines. {@code scripts/bench} runs it too.
 */
final class LargeProfile {
  static final long PERIOD_NANOS = 1_000_000;
  private static final int ROUTINES = 10_000;
  private static final int LINES = 10;
  private static final int THREADS = 256;
  private static final String FILE = "/made/up/large.c";

  private LargeProfile() {}

  public static void main(String[] arguments) throws IOException {
    write(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
  }

  /** Begins a profile of sampled time. */
  static ProfileWriter begin(OutputStream out, String hostName, long startEpochMillis) {
    Host host = new Host(hostName, "6.1", "x86_64", "made up", "", THREADS, 128, List.of());
    Run run =
        new Run(
            "test",
            List.of("./large"),
            "/",
            "",
            startEpochMillis,
            host,
            List.of("time"),
            "CPU_TIME",
            List.of(),
            List.of(),
            Simulation.NONE,
            0,
            "",
            false,
            Optional.empty());
    Measure time =
        new Measure(
            "CPU_TIME",
            "CPU_TIME",
            "cpu-clock",
            Unit.NANOSECONDS,
            Basis.SAMPLED,
            Scope.USER,
            PERIOD_NANOS,
            0,
            Measure.NO_SKID,
            "",
            "");
    return new ProfileWriter(out, run, List.of(time), List.of());
  }

  static void write(Path file, int samples) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      ProfileWriter writer = begin(out, "node", 0);
      int process = writer.add(new ProcessImage(1, "/made/up/large", true));
      for (int thread = 0; thread < THREADS; thread++) {
        writer.add(new Context(process, thread, 1 + thread));
      }
      int[] stacks = addCode(writer);
      SplittableRandom random = new SplittableRandom(1);
      for (int i = 0; i < samples; i++) {
        int stack = stacks[(int) (stacks.length * Math.pow(random.nextDouble(), 3))];
        writer.addSample(
            0, i % THREADS, stack, 1000L * (1 + i / THREADS) + i % THREADS, PERIOD_NANOS, 1);
      }
      long wall = PERIOD_NANOS * (2 + samples / THREADS);
      int kernel =
          writer.add(new SpanSite(SpanSite.Kind.KERNEL, "saxpy", "saxpy", "", "GPU 0 stream 7"));
      writer.add(new Span(kernel, 0, wall / 4, wall / 2));
      writer.finish(new Ending(0, 0, wall, PERIOD_NANOS * samples, 0));
    }
  }

  /** Routine n is called by routine n / 8. */
  private static int[] addCode(ProfileWriter writer) {
    int module = writer.add(new CodeModule("/made/up/large", ""));
    int[] stacks = new int[ROUTINES * LINES];
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < stacks.length; i++) {
      int routine = i / LINES;
      String name = routine == 0 ? "long".repeat(2500) : "f" + routine;
      text.append(
          i % LINES == 0
              ? "void " + name + "(void) { for (;;) {\n"
              : i % LINES == LINES - 1 ? "} }\n" : "  x += " + i + ";\n");
      int location =
          writer.add(
              new Location(
                  module, 4L * i, name, List.of(new Frame(name, name, FILE, FILE, i + 1, 0))));
      stacks[i] =
          writer.add(
              new StackNode(routine == 0 ? StackNode.ROOT : stacks[routine / 8 * LINES], location));
    }
    writer.add(new SourceText(FILE, text.toString(), false));
    return stacks;
  }
}
