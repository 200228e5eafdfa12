package jcollect.simulate;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.launch.Environment;
import jcollect.linux.Libc;
import jcollect.linux.Scratch;

/**
 * Compiles the simulator and its hook on first use, to match this machine's Valgrind and C library.
 */
public final class SimulatorBuild {
  static final String TOOL_NAME = "jcollect";
  static final String HOOK_NAME = "jcollect-hook.so";

  private static final List<String> TOOL_SOURCES =
      List.of(
          "simulator/main.c", "simulator/instrument.c", "simulator/model.c", "simulator/output.c");
  private static final List<String> OTHER_SOURCES = List.of("simulator/simulator.h", "hook/hook.c");
  private static final int LINES_OF_A_FAILURE = 6;

  final Valgrind valgrind;

  private final Environment environment;
  private final List<String> warningFlags;

  public SimulatorBuild(Environment environment) {
    this(environment, List.of());
  }

  SimulatorBuild(Environment environment, List<String> warningFlags) {
    this.environment = environment;
    this.warningFlags = warningFlags;
    this.valgrind = Valgrind.find(environment);
  }

  /** What keeps the simulator from running, as far as can be told without building it. */
  public static Optional<String> obstacle(Environment environment) {
    try {
      SimulatorBuild build = new SimulatorBuild(environment);
      if (build.compiler().isEmpty()) {
        build.ensure(); // It finds a prepared build, or says what is missing.
      }
      return Optional.empty();
    } catch (UserError e) {
      return Optional.of(e.observed() + "; " + e.remedy());
    }
  }

  private Optional<String> compiler() {
    return Stream.of("gcc", "cc", "clang")
        .flatMap(name -> environment.findProgram(name).stream())
        .findFirst();
  }

  /** Returns the folder of the built helpers, building them if need be. Many may race to do it. */
  public Path ensure() {
    Path cache = HelperCache.folder(environment);
    Optional<String> compiler = compiler();
    try {
      String prefix = "simulator-" + inputsKey() + "-";
      if (compiler.isEmpty()) {
        return prepared(cache, prefix);
      }
      Path built = cache.resolve(prefix + digest(stamp(OsText.path(compiler.get()))));
      if (!Files.exists(built.resolve(toolFile()))) {
        buildInto(built, compiler.get());
      }
      return built;
    } catch (IOException e) {
      throw new UserError(
          "cannot build the simulator in " + OsText.name(cache),
          e,
          "free some space there, or set XDG_CACHE_HOME");
    }
  }

  String toolFile() {
    return TOOL_NAME + "-" + valgrind.platform() + "-linux";
  }

  /** On a node without a compiler, any compiler's build will do. */
  private static Path prepared(Path cache, String prefix) throws IOException {
    try (DirectoryStream<Path> builds = Files.newDirectoryStream(cache, prefix + "*")) {
      Iterator<Path> found = builds.iterator();
      if (found.hasNext()) {
        return found.next();
      }
    }
    throw new UserError(
        "cannot build the simulator",
        "there is no C compiler (gcc, cc or clang) on PATH",
        "install gcc, or run jcollect -prepare once on a node that has one and shares your home");
  }

  private void buildInto(Path built, String compiler) throws IOException {
    Path work =
        Scratch.createPrivate(
            built.resolveSibling("building-" + Libc.getpid() + "-" + System.nanoTime()));
    try {
      for (String source : allSources()) {
        Files.write(work.resolve(OsText.baseName(source)), source(source));
      }
      compile(compiler, toolArguments(), work);
      compile(compiler, hookArguments(), work);
      if (Files.exists(built) && !Files.exists(built.resolve(toolFile()))) {
        Scratch.remove(built); // A cleaner of old files has been at it.
      }
      Files.move(work, built, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!Files.exists(built.resolve(toolFile()))) { // Otherwise another rank won the race.
        throw e;
      }
    } finally {
      Scratch.remove(work);
    }
  }

  private List<String> toolArguments() {
    String platform = valgrind.platform();
    List<String> arguments =
        new ArrayList<>(
            List.of("-o", toolFile(), "-funroll-loops", "-fno-strict-aliasing", "-fno-builtin"));
    Collections.addAll(
        arguments, "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-DVGO_linux", "-DVGA_" + platform);
    Collections.addAll(
        arguments, "-DVGP_" + platform + "_linux", "-DVGPV_" + platform + "_linux_vanilla");
    TOOL_SOURCES.forEach(source -> arguments.add(OsText.baseName(source)));
    Collections.addAll(arguments, "-static", "-nodefaultlibs", "-nostartfiles", "-u", "_start");
    arguments.add("-Wl,-Ttext-segment=" + valgrind.loadAddress());
    for (String wrapped :
        List.of("di_notify_mmap", "should_we_trace_this_child", "split_up_argv")) {
      arguments.add("-Wl,--wrap=vgPlain_" + wrapped);
    }
    Collections.addAll(
        arguments,
        OsText.name(valgrind.library("coregrind")),
        OsText.name(valgrind.library("vex")),
        "-lgcc");
    if (Files.exists(valgrind.library("gcc-sup"))) {
      arguments.add(OsText.name(valgrind.library("gcc-sup")));
    }
    return arguments;
  }

  private static List<String> hookArguments() {
    return List.of(
        "-o",
        HOOK_NAME,
        "-DHOOK_NAME=\"" + HOOK_NAME + "\"",
        "-shared",
        "-fPIC",
        "-Wl,-z,initfirst",
        "hook.c",
        "-ldl");
  }

  private void compile(String compiler, List<String> arguments, Path folder) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(OsText.name(OsText.path(compiler)), "-O2", "-std=gnu11"));
    Collections.addAll(command, "-isystem", OsText.name(valgrind.headers()));
    command.addAll(warningFlags);
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().clear();
    for (String name : List.of("PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "HOME")) {
      environment.get(name).ifPresent(value -> builder.environment().put(name, value));
    }
    builder.environment().put("TMPDIR", folder.toString());
    Process process = builder.start();
    process.getOutputStream().close();
    String said = OsText.decode(process.getInputStream().readAllBytes());
    if (process.onExit().join().exitValue() != 0) {
      throw new UserError(
          "cannot build the simulator with " + compiler + " and Valgrind " + valgrind.version(),
          "the compiler says: "
              + said.lines().limit(LINES_OF_A_FAILURE).collect(Collectors.joining(" | ")),
          "put a working gcc with the C library's headers, and Valgrind 3.17 or later, first on"
              + " PATH");
    }
  }

  private String inputsKey() throws IOException {
    StringBuilder inputs = new StringBuilder(stamp(valgrind.library("coregrind")));
    inputs
        .append(toolArguments())
        .append(hookArguments())
        .append(warningFlags)
        .append(Libc.gnu_get_libc_version());
    for (String source : allSources()) {
      inputs.append(OsText.decode(source(source)));
    }
    return digest(inputs.toString());
  }

  private static List<String> allSources() {
    return Stream.concat(TOOL_SOURCES.stream(), OTHER_SOURCES.stream()).toList();
  }

  private static byte[] source(String name) throws IOException {
    try (InputStream in =
        requireNonNull(SimulatorBuild.class.getResourceAsStream("/jcollect/c/" + name), name)) {
      return in.readAllBytes();
    }
  }

  private static String stamp(Path file) throws IOException {
    return file.toRealPath()
        + " "
        + Files.size(file)
        + " "
        + Files.getLastModifiedTime(file).toMillis();
  }

  private static String digest(String text) {
    return HexFormat.of()
        .toHexDigits(UUID.nameUUIDFromBytes(OsText.encode(text)).getLeastSignificantBits());
  }
}
