package jcollect.collector.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.collector.linux.Jna;
import jcollect.collector.probe.Probe;
import jcollect.events.base.Environment;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelProbeIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  void theyBuildWithoutWarningsAndExportOnlyTheirRuntimesNames(String compiler) {
    Jna.load();
    Shell.output(
        folder,
        "mkdir bin; for tool in as ld " + compiler + "; do ln -s $(command -v $tool) bin; done");
    Environment environment =
        new Environment(List.of("PATH=" + folder.resolve("bin"), "HOME=" + folder));
    for (Probe probe : List.of(new OpenMpProbe(), new MpiProbe())) {
      Path library =
          probe.library(environment).ensure(environment, List.of("-Wall", "-Wextra", "-Werror"));
      String own =
          probe instanceof MpiProbe
              ? "MPI_|mpi_"
              : "GOMP_|omp_set_|ompt_start_tool|__kmpc_fork_call";
      assertEquals(
          "__gmon_start__\ndlclose\ndlsym\n",
          Shell.output(
              folder,
              "LC_ALL=C nm -Dj --defined-only " + library + " | grep -vE '^(" + own + ")'"));
    }
  }

  /** A count that is wrong would take some other word for Fortran's error argument. */
  @Test
  void everyCallHasAsManyArgumentsAsTheLibraryDeclares() {
    String ours =
        Shell.output(
            folder,
            "printf '#include \"mpi_calls.h\"\\n"
                + "#define X(Name, name, count, ...) @MPI_##Name count\\n"
                + "MPI_CALLS(X)\\n"
                + "' | gcc -E -P -I $ROOT/collector/src/main/c/parallel - | tr @ '\\n"
                + "' | grep MPI_");
    String header = Shell.output(folder, "echo '#include <mpi.h>' | mpicc.mpich -E -P -xc -");
    assertTrue(ours.lines().count() > 140);
    for (String line : ours.lines().toList()) {
      String[] words = line.strip().split(" ", 2);
      Matcher declared = Pattern.compile("int " + words[0] + "\\(([^)]*)\\)").matcher(header);
      assertTrue(declared.find(), line);
      int count =
          Stream.of(words[1].split("\\+", -1))
              .mapToInt(term -> Integer.parseInt(term.strip()))
              .sum();
      assertEquals(
          declared.group(1).equals("void") ? 0 : declared.group(1).split(",", -1).length,
          count,
          line);
    }
  }
}
