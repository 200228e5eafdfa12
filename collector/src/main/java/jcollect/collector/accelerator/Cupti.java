package jcollect.collector.accelerator;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/**
 * An installation of CUPTI.
 *
 * @param includes the folders of its own headers and of {@code cuda.h}
 */
record Cupti(Path library, List<Path> includes) {
  static final String VARIABLE = "CUPTI_HOME";

  private static final List<String> TOOLKIT_VARIABLES =
      List.of("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "NVHPC_CUDA_HOME");
  private static final List<String> WITHIN =
      List.of("", "extras/CUPTI", "targets/x86_64-linux", "targets/sbsa-linux");
  private static final List<String> LIBRARY_FOLDERS =
      List.of("lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu");

  /** Throws if there is none. {@link #VARIABLE} names the only place to look. */
  static Cupti find(Environment environment) {
    List<Path> toolkits = toolkits(environment);
    Optional<Path> named =
        environment.get(VARIABLE).filter(name -> !name.isEmpty()).map(OsText::path);
    for (Path toolkit : named.map(List::of).orElse(toolkits)) {
      for (String within : WITHIN) {
        Path home = toolkit.resolve(within);
        Optional<Path> library =
            LIBRARY_FOLDERS.stream()
                .flatMap(folder -> library(home.resolve(folder)).stream())
                .findFirst();
        Optional<Path> cuda =
            Stream.concat(Stream.of(home, toolkit), toolkits.stream())
                .map(root -> root.resolve("include"))
                .filter(folder -> Files.exists(folder.resolve("cuda.h")))
                .findFirst();
        if (library.isPresent()
            && cuda.isPresent()
            && Files.exists(home.resolve("include/cupti.h"))) {
          return new Cupti(library.get(), List.of(home.resolve("include"), cuda.get()));
        }
      }
    }
    throw new UserError(
        "cannot find CUPTI",
        "there is no libcupti.so with cupti.h and cuda.h "
            + named
                .map(home -> "under " + VARIABLE + ", " + OsText.name(home))
                .orElse(
                    "under CUDA_HOME or NVHPC_ROOT, beside nvcc, on LD_LIBRARY_PATH or in"
                        + " /usr/local/cuda"),
        "load your CUDA module, or set " + VARIABLE + " to the toolkit or to its extras/CUPTI");
  }

  private static List<Path> toolkits(Environment environment) {
    List<Path> found = new ArrayList<>();
    TOOLKIT_VARIABLES.forEach(
        name -> environment.get(name).ifPresent(value -> found.add(OsText.path(value))));
    environment.get("NVHPC_ROOT").ifPresent(root -> found.add(OsText.path(root + "/cuda")));
    for (String compiler : List.of("nvcc", "nvc")) {
      environment
          .findProgram(compiler)
          .map(program -> real(OsText.path(program)).resolveSibling("..").normalize())
          .ifPresent(root -> Collections.addAll(found, root, root.resolveSibling("cuda")));
    }
    for (String folder : environment.get("LD_LIBRARY_PATH").orElse("").split(":", -1)) {
      if (folder.startsWith("/")) {
        found.add(OsText.path(folder + "/..").normalize());
      }
    }
    environment.get("CONDA_PREFIX").ifPresent(prefix -> found.add(OsText.path(prefix)));
    Stream.of("/usr/local/cuda", "/opt/cuda", "/usr").map(Path::of).forEach(found::add);
    return found;
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      return file;
    }
  }

  /** Packages for Python have only the numbered name. */
  private static Optional<Path> library(Path folder) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "libcupti.so*")) {
      return StreamSupport.stream(files.spliterator(), false)
          .filter(Files::isRegularFile)
          .sorted()
          .findFirst();
    } catch (IOException noSuchFolder) {
      return Optional.empty();
    }
  }

  /** What compiles and links the probe against it. */
  List<String> arguments() {
    String header;
    Path file = includes.get(0).resolve("cupti_activity.h");
    try {
      header = Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UserError("cannot read " + OsText.name(file), e, "reinstall CUPTI");
    }
    List<String> arguments = new ArrayList<>();
    arguments.add("-DKERNEL_RECORD=" + newest(header, "Kernel"));
    arguments.add("-DMEMCPY_RECORD=" + newest(header, "Memcpy"));
    arguments.add("-DPEER_RECORD=" + newest(header, "MemcpyPtoP"));
    arguments.add("-DMEMSET_RECORD=" + newest(header, "Memset"));
    includes.forEach(folder -> Collections.addAll(arguments, "-isystem", OsText.name(folder)));
    Collections.addAll(
        arguments,
        OsText.name(library),
        "-Xlinker",
        "-rpath",
        "-Xlinker",
        OsText.name(library.resolveSibling("")));
    return arguments;
  }

  /** Each release of CUPTI writes the highest-numbered version of a record that it declares. */
  private static String newest(String header, String record) {
    String type = "CUpti_Activity" + record;
    return type
        + Pattern.compile("\\} *" + type + "([0-9]{1,3});")
            .matcher(header)
            .results()
            .map(found -> found.group(1))
            .max(Comparator.comparingInt(Integer::parseInt))
            .orElse("");
  }
}
