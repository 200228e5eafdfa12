package jcollect.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs real programs for tests. */
public final class Shell {
  /** The top of the checkout. */
  public static final Path ROOT = Path.of(System.getProperty("jcollect.root"));

  public static final Path WORKLOADS = ROOT.resolve("test-data/workloads");

  private static final int PATIENCE_MINUTES = 10;

  static {
    // Ctrl-C does not reach the scripts' sessions.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
  }

  private Shell() {}

  /** How a script ended. */
  public record Result(int status, String out, String err) {
    /** Fails the test, showing both streams, unless the status is as given. */
    public Result expect(int expected) {
      assertEquals(expected, status, () -> "stdout:\n" + out + "\nstderr:\n" + err);
      return this;
    }
  }

  /**
   * Runs a bash script with no input, our commands on PATH, and the workloads' folder as $W.
   *
   * <p>It starts the same however the tests were started. A background job ignores SIGINT and
   * SIGQUIT, and nohup SIGHUP; bash cannot undo that, so env does. A session of its own keeps the
   * script from any terminal, on which job control would stop it.
   */
  public static Result run(Path folder, String script) {
    try {
      Path out = Files.createTempFile("jcollect-test", ".out");
      Path err = Files.createTempFile("jcollect-test", ".err");
      ProcessBuilder builder =
          new ProcessBuilder("setsid", "env", "--default-signal", "bash", "-c", script)
              .directory(folder.toFile())
              .redirectInput(new File("/dev/null"))
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().merge("PATH", ROOT + "/bin", (old, ours) -> ours + ":" + old);
      builder.environment().put("ROOT", ROOT.toString());
      builder.environment().put("W", WORKLOADS.toString());
      builder.environment().remove("COLUMNS");
      Process process = builder.start();
      if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        throw new AssertionError("still running: " + script + "\n" + take(out) + take(err));
      }
      return new Result(process.exitValue(), take(out), take(err));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(script, e);
    }
  }

  /** Runs a script whose every command must succeed, and returns its stdout. */
  public static String output(Path folder, String script) {
    return run(folder, "set -eo pipefail\n" + script).expect(0).out();
  }

  private static String take(Path file) throws IOException {
    String text = new String(Files.readAllBytes(file), UTF_8);
    Files.delete(file);
    return text;
  }
}
