package jcollect.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code scripts/fuzz} runs. All times are the processor's, so load changes nothing. */
public final class Fuzz {
  private static final long SECOND = 1_000_000_000;
  private static final long SLOW_NANOS = 20 * SECOND;
  private static final PrintStream OUT =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);

  private final Path seeds;
  private final Path findings;
  private final Thread worker = Thread.currentThread();
  private final Set<String> kinds = new HashSet<>();
  private volatile Round round;

  private record Round(String reader, long number, Path seed, Path input, long startNanos) {}

  private Fuzz(Path seeds, Path findings) {
    this.seeds = seeds;
    this.findings = findings;
  }

  /** Takes the folders of seeds and of findings, the first round, rounds, seconds, and readers. */
  public static void main(String[] arguments) throws IOException {
    Fuzz fuzz = new Fuzz(Path.of(arguments[0]), Path.of(arguments[1]));
    List<String> named = Arrays.asList(arguments).subList(5, arguments.length);
    Set<String> known = Readers.all().keySet();
    if (!known.containsAll(named)) {
      OUT.println("fuzz: the readers are " + String.join(" ", known));
      System.exit(2);
    }
    Thread watch = new Thread(fuzz::watch);
    watch.setDaemon(true);
    watch.start();
    OUT.println("reader               rounds  still read  seconds");
    for (String reader : named.isEmpty() ? known : named) {
      fuzz.run(
          reader,
          Long.parseLong(arguments[2]),
          Long.parseLong(arguments[3]),
          Long.parseLong(arguments[4]) * SECOND);
    }
    System.exit(fuzz.kinds.isEmpty() ? 0 : 1);
  }

  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  private void run(String name, long first, long rounds, long nanos) throws IOException {
    Readers.Reader reader = Readers.all().get(name);
    List<Path> own = list(seeds.resolve(name));
    Path input = seeds.resolve(name + ".input");
    long start = cpuNanos();
    long done = 0;
    long read = 0;
    for (; done < rounds && cpuNanos() - start < nanos; done++) {
      Mutator random = new Mutator(first + done);
      round = new Round(name, first + done, random.pick(own), input, cpuNanos());
      try {
        read += reader.round(round.seed(), input, random) ? 1 : 0;
      } catch (Finding e) {
        report(e.kind, e.getMessage());
      } catch (RuntimeException | Error e) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        report(ownFrames(e.getStackTrace()).findFirst().orElse(e.toString()), trace.toString());
      }
    }
    OUT.printf(
        Locale.ROOT, "%-17s %9d %11d %8d%n", name, done, read, (cpuNanos() - start) / SECOND);
  }

  private long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId());
  }

  /** A thread that never returns cannot be stopped, so the run ends there. */
  private void watch() {
    while (true) {
      LockSupport.parkNanos(SECOND);
      Round now = round;
      if (now != null && cpuNanos() - now.startNanos() > SLOW_NANOS) {
        try {
          report(
              "slow",
              "too slow\n" + ownFrames(worker.getStackTrace()).collect(Collectors.joining("\n")));
        } catch (IOException e) {
          OUT.println(e);
        }
        System.exit(1);
      }
    }
  }

  private static Stream<String> ownFrames(StackTraceElement[] frames) {
    return Stream.of(frames).map(Object::toString).filter(frame -> frame.contains("jcollect."));
  }

  private void report(String kind, String detail) throws IOException {
    if (!kinds.add(kind)) {
      return;
    }
    Path kept = Files.createDirectories(findings).resolve(round.reader() + "-" + round.number());
    if (Files.exists(round.input()) && !Files.exists(kept)) {
      Files.move(round.input(), kept);
    }
    OUT.println("FOUND in " + kept + ", from " + round.seed().getFileName());
    for (String line : detail.lines().limit(14).toList()) {
      OUT.println("  " + line.substring(0, Math.min(250, line.length())).replaceAll("[^ -~]", "?"));
    }
  }
}
