package jcollect.collector.accelerator;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.collector.helper.HelperBuild;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;

/** {@code -cuda}, through CUPTI's activity records. */
public final class CudaProbe extends AcceleratorProbe {
  static final String NAME = "cuda";

  private static final String VARIABLE = "CUDA_INJECTION64_PATH";

  public CudaProbe() {
    super(NAME);
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    Cupti cupti = Cupti.find(environment);
    ProbeLibrary plain = super.library(environment);
    List<String> flags = new ArrayList<>(cupti.arguments());
    flags.add("-Wl,-z,lazy"); // The program may bring another CUPTI than it was linked against.
    return new ProbeLibrary(
        NAME,
        plain.title(),
        plain.sources(),
        flags,
        HelperBuild.stamp(cupti.library()),
        "use CUDA 11 or later");
  }

  @Override
  public List<Diagnostic> check(Optional<String> program, Environment environment) {
    for (String other : List.of(VARIABLE, "NVCOMPILER_ACC_TIME", "NV_ACC_TIME", "PGI_ACC_TIME")) {
      if (environment
          .get(other)
          .filter(value -> !value.isEmpty() && !value.equals("0"))
          .isPresent()) {
        throw new UserError(
            "another profiler is attached",
            other + " is set, and CUPTI serves only one",
            "unset it, and run without nsys, ncu or nvprof");
      }
    }
    return List.of();
  }

  @Override
  public Map<String, String> variables(String library, Environment environment) {
    return Map.of(VARIABLE, library);
  }

  @Override
  String sawNothing() {
    return "-cuda saw nothing: " + why();
  }

  private static String why() {
    return Stream.of("/proc/driver/nvidia/version", "/dev/nvidiactl", "/dev/dxg")
            .anyMatch(sign -> Files.exists(Path.of(sign)))
        ? "the program never touched the device, or CUDA could not start. Check that it is built"
            + " for the GPU, that nvidia-smi shows one, and that any container or launcher passes"
            + " "
            + VARIABLE
            + " on."
        : "this machine has no NVIDIA driver. Run on a node with a GPU (nvidia-smi shows it); in a"
            + " container, pass the GPU in (--gpus, --nv).";
  }
}
