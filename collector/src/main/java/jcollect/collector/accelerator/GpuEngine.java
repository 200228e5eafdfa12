package jcollect.collector.accelerator;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Scratch;
import jcollect.collector.record.Engine;
import jcollect.collector.record.Plan;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/**
 * Any sampler, with the OpenACC and CUDA helpers in its program. One that cannot be had is a
 * warning.
 */
public final class GpuEngine implements Engine {
  private static final String OPENACC = "ACC_PROFLIB";
  private static final String CUDA = "CUDA_INJECTION64_PATH";
  private static final String FOLDER = "JCOLLECT_GPU";

  private final Engine sampler;
  private final Map<String, String> variables = new TreeMap<>();
  private final List<Diagnostic> notes = new ArrayList<>();
  private @Nullable Scratch folder;

  private GpuEngine(Engine sampler) {
    this.sampler = sampler;
  }

  public static Plan around(Plan plan, boolean openAcc, boolean cuda, Environment environment) {
    GpuEngine engine = new GpuEngine(plan.engine());
    List<String> sets = new ArrayList<>(plan.sets());
    engine.notes.addAll(plan.notes());
    if (openAcc) {
      sets.add("openacc");
      engine.add("-openacc", OPENACC, environment, () -> openAccLibraries(environment));
    }
    if (cuda) {
      sets.add("cuda");
      engine.add("-cuda", CUDA, environment, () -> cudaLibrary(environment));
    }
    return new Plan(engine, sets, plan.lead(), plan.metrics(), engine.notes);
  }

  private void add(
      String option, String variable, Environment environment, Supplier<String> value) {
    try {
      String libraries = value.get();
      if (folder == null) {
        folder =
            new Scratch(
                Stream.concat(Stream.of("/dev/shm"), environment.temporaryFolders().stream())
                    .toList());
      }
      variables.put(variable, libraries);
    } catch (UserError e) {
      notes.add(
          Diagnostic.warning(
              option
                  + " records nothing: "
                  + e.problem()
                  + ", since "
                  + e.observed()
                  + ". To mend that, "
                  + e.remedy()
                  + "."));
    }
  }

  /** OpenACC serves any number of tools. */
  private static String openAccLibraries(Environment environment) {
    return environment
            .get(OPENACC)
            .filter(others -> !others.isEmpty())
            .map(others -> others + ";")
            .orElse("")
        + OsText.name(GpuHelpers.openAcc(environment));
  }

  private static String cudaLibrary(Environment environment) {
    for (String other : List.of(CUDA, "NVCOMPILER_ACC_TIME", "NV_ACC_TIME", "PGI_ACC_TIME")) {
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
    return OsText.name(GpuHelpers.cuda(environment));
  }

  @Override
  public List<Measure> measures() {
    return sampler.measures();
  }

  @Override
  public List<CacheLevel> simulatedCaches() {
    return sampler.simulatedCaches();
  }

  @Override
  public List<String> changedVariables() {
    List<String> changed = new ArrayList<>(sampler.changedVariables());
    variables.forEach((name, value) -> changed.add(name + "=" + OsText.baseName(value)));
    if (folder != null) {
      changed.add(FOLDER + "=(a temporary folder)");
    }
    return changed;
  }

  @Override
  public Child start(Command command, Inheritance inheritance) {
    Environment environment =
        folder == null
            ? command.environment()
            : command.environment().with(FOLDER, folder.name(""));
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      environment = environment.with(variable.getKey(), variable.getValue());
    }
    return sampler.start(
        new Command(command.path(), command.arguments(), environment), inheritance);
  }

  @Override
  public void collect(Child child, Recording recording) {
    recording.rememberProcesses();
    if (folder == null) {
      sampler.collect(child, recording);
      return;
    }
    Harvest harvest = new Harvest(folder.path(), recording, child.startNanos());
    recording.beforeEachFlush(() -> harvest.copy(false), () -> sampler.collect(child, recording));
    harvest.copy(true);
    if (variables.containsKey(OPENACC) && !harvest.sawOpenAcc) {
      recording
          .writer()
          .add(
              Diagnostic.warning(
                  "-openacc saw no construct: the program reached none, or was built without"
                      + " OpenACC. Build it with gcc -fopenacc (10 or later) or nvc -acc, and link"
                      + " it dynamically."));
    }
    if (variables.containsKey(CUDA) && !harvest.sawCuda) {
      recording.writer().add(Diagnostic.warning("-cuda saw nothing: " + whyNoCuda()));
    }
  }

  private static String whyNoCuda() {
    return Stream.of("/proc/driver/nvidia/version", "/dev/nvidiactl", "/dev/dxg")
            .anyMatch(sign -> Files.exists(Path.of(sign)))
        ? "the program never touched the device, or CUDA could not start. Check that it is built"
            + " for the GPU, that nvidia-smi shows one, and that any container or launcher passes"
            + " "
            + CUDA
            + " on."
        : "this machine has no NVIDIA driver. Run on a node with a GPU (nvidia-smi shows it); in a"
            + " container, pass the GPU in (--gpus, --nv).";
  }

  @Override
  public void close() {
    sampler.close();
    if (folder != null) {
      folder.close();
    }
  }
}
