package jcollect.collector.accelerator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jcollect.collector.helper.HelperBuild;
import jcollect.events.base.Environment;

/**
 * Compiles the OpenACC and CUDA helpers on first use. Each method returns its library, or throws.
 */
public final class GpuHelpers {
  private GpuHelpers() {}

  public static Path openAcc(Environment environment) {
    return ensure("openacc", List.of(), "", environment);
  }

  public static Path cuda(Environment environment) {
    Cupti cupti = Cupti.find(environment);
    return ensure("cuda", cupti.arguments(), HelperBuild.stamp(cupti.library()), environment);
  }

  private static Path ensure(
      String name, List<String> more, String otherInputs, Environment environment) {
    String library = "libjcollect-" + name + ".so";
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-o",
                library,
                "-shared",
                "-fPIC",
                "-fvisibility=hidden",
                "-Wl,-z,nodelete",
                "table.c",
                name + ".c",
                "-pthread"));
    arguments.addAll(more);
    return new HelperBuild(
            name + "-helper",
            Stream.of("table.h", "table.c", name + ".c")
                .map(file -> "accelerator/" + file)
                .toList(),
            List.of(arguments),
            library,
            otherInputs,
            "put a working gcc or clang first on PATH"
                + (more.isEmpty() ? "" : ", and use CUDA 11 or later"))
        .ensure(environment)
        .resolve(library);
  }
}
