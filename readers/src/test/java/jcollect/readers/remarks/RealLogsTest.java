package jcollect.readers.remarks;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jcollect.events.base.OsText;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other people's logs. The expected values were checked against the logs' text. */
class RealLogsTest {
  /** Each gives the log, its remarks, those with no file, and one place with its count. */
  @ParameterizedTest
  @CsvSource({
    "cg-pgcxx-include-rewrapped,             7,   0, pgi,    matrix_functions.h:16 matvec, 4",
    "fwi-cmake-dependences,                 29,   0, pgi,    fwi_propagator.c:646"
        + " compute_component_scell_TR, 11",
    "fwi-cmake-parallel,                    21,   0, pgi,    fwi_propagator.c:183"
        + " compute_component_vcell_TL, 4",
    "ihpcss-fortran-no-header,              38,  38, pgi,    :197, 3",
    "laplace-fortran-multicore-file-headers, 7,   0, pgi,    laplace2d.f90:58 calcnext, 2",
    "laplace-nvc-all-indented,               8,   0, nvidia, timer.h:61 GetTimer, 1",
    "laplace-pgcc-2015-all-indented,         8,   0, pgi,    laplace2d.c:41 main, 4",
    "mcmc-pgcc-all-make-multifile,         314,   0, pgi,    data_input.c:505 data_csvread, 2",
    "mcmc-pgcc-all-make-multifile,         314,   0, pgi,    prior.c:25 pr_log_prob, 5",
    "mcmc-pgcc-kernels,                     20,   0, pgi,    logistic_regression.c:0 reduce_lhood,"
        + " 2",
    "mcmc-pgcc-multicore,                    9,   0, pgi,    logistic_regression.c:161"
        + " reduce_lhood, 4",
    "miniweather-nvfortran-cmake,           80,   0, nvidia, miniWeather_mpi_exercise2.F90:941"
        + " reductions, 2",
    "nvcxx-atomicintrinsics,               294, 132, nvidia, reference.h:43 computeGold<int>, 6",
    "nvcxx-backprop-warnings,              205, 201, nvidia, :139 bpnn_randomize_row, 1",
    "nvcxx-convolution1d-templates,        454, 209, nvidia, main.cpp:298 conv1D<double>, 2",
    "nvcxx-meanshift,                      250, 131, nvidia, char_traits.h:171"
        + " __gnu_cxx::char_traits<char>::length, 2",
    "nvcxx-winograd-omp,                   122, 118, nvidia, :114 main, 3",
    "nvcxx-xsbench-multifile,              135, 133, nvidia, gate.h:15 gate_fnv1a64_bytes, 2",
    "pgfortran-2012-sincos,                 10,   0, pgi,    ../sincos.f90:15 sincos, 3"
  })
  void minfoLogsAreReadWhole(
      String name, int count, int fileless, String compiler, String place, int countThere)
      throws IOException {
    Path log = Reading.shared("minfo/" + name + ".txt");
    Reading reading = Reading.of(log);
    assertEquals(count, reading.remarks().size());
    assertEquals(count, reading.found().remarks());
    assertEquals(remarkLines(log), count);
    assertEquals(fileless, reading.remarks().stream().filter(r -> r.file().isEmpty()).count());
    assertEquals(
        List.of(compiler), reading.remarks().stream().map(Remark::compiler).distinct().toList());
    assertEquals(countThere, reading.places().lines().filter(place::equals).count());
    assertEquals("", reading.warnings());
  }

  /** A second opinion: the numbered lines and the indented ones under them, less the includes. */
  private static int remarkLines(Path log) throws IOException {
    int count = 0;
    boolean within = false;
    for (String line : Files.readAllLines(log)) {
      boolean numbered = line.matches(" +\\d+, .*");
      boolean further = within && line.matches(" {9,}\\S.*");
      count += (numbered || further) && !line.matches(" *(\\d+, )?include \".*") ? 1 : 0;
      within = numbered || further || (within && line.startsWith("    copyin("));
    }
    return count;
  }

  @Test
  void aLoopMayHaveThreeRemarks() {
    Reading reading = Reading.of(Reading.shared("minfo/mcmc-pgcc-all-make-multifile.txt"));
    assertEquals(
        List.of(
            "not vectorised: iterations may depend on one another",
            "unrolled 8 times",
            "prefetched"),
        reading.gistsAt("chain.c", 493));
    assertTrue(
        reading.at("chain.c", 493).stream().allMatch(r -> r.routine().equals("ch_append_sample")));
  }

  @Test
  void fileHeadersPlaceTheirRoutines() {
    Reading reading =
        Reading.of(Reading.shared("minfo/laplace-fortran-multicore-file-headers.txt"));
    assertEquals(
        List.of("laplace2d.f90 calcnext", "laplace2d.f90 swap"),
        reading.remarks().stream().map(r -> r.file() + " " + r.routine()).distinct().toList());
  }

  @Test
  void includedLinesAreInTheHeaderEvenWhenWrapped() {
    Reading reading = Reading.of(Reading.shared("minfo/cg-pgcxx-include-rewrapped.txt"));
    assertEquals(
        List.of(
            "matrix_functions.h:15 matvec",
            "matrix_functions.h:16 matvec",
            "matrix_functions.h:20 matvec"),
        reading.places().lines().distinct().toList());
    assertTrue(reading.remarks().get(1).text().matches("Generating copyin\\(.*\\)"));
  }

  @Test
  void ccffOfThreeObjects() {
    Reading reading = Reading.of(Reading.shared("ccff/pgf90-14.1-pi.CCFF.section.bin"));
    assertEquals(
        List.of("precision.f90", "lib.f90", "compute_pi.f90"),
        reading.found().compilations().stream().map(c -> OsText.baseName(c.file())).toList());
    assertTrue(
        reading.found().compilations().get(1).producer().startsWith("PGI PGF90 14.1-0 -c -fast "));
    assertEquals(7, reading.remarks().size());
    assertTrue(reading.remarks().stream().allMatch(r -> r.file().endsWith("/pi/lib.f90")));
    assertEquals(List.of("intensity 3.00", "unrolled 8 times"), reading.gistsAt("lib.f90", 20));
    assertEquals("Intensity = 3.00", reading.at("lib.f90", 20).get(0).text());
    assertEquals("factorial", reading.at("lib.f90", 20).get(0).routine());
    assertEquals(
        List.of("intensity 8.00", "not vectorised: it has a call"), reading.gistsAt("lib.f90", 75));
    assertEquals("pi_area_rand", reading.at("lib.f90", 75).get(1).routine());
  }

  @Test
  void llvmRecords() {
    Reading reading = Reading.of(Reading.shared("other-remarks/llvm-dgesv.opt.yaml"));
    assertEquals(180, reading.remarks().size());
    assertEquals(
        Map.of(Kind.DONE, 59L, Kind.MISSED, 51L, Kind.NOTE, 70L),
        reading.remarks().stream()
            .collect(Collectors.groupingBy(Remark::kind, Collectors.counting())));
    Remark first = reading.remarks().get(0);
    assertEquals(
        "dgesv.c 11 34 my_dgesv",
        first.file() + " " + first.line() + " " + first.column() + " " + first.routine());
    assertEquals("not inlined malloc: its body is not available", first.gist().text());
    assertEquals(
        3, reading.digest().lines().filter(row -> row.contains("LOOP vectorised, ")).count());
  }

  @Test
  void icxReport() {
    Reading reading = Reading.of(Reading.shared("other-remarks/intel-icx-dgesv.optrpt"));
    assertEquals(75, reading.remarks().size());
    assertEquals(List.of("vectorised, 4 wide"), reading.gistsAt("dgesv.c", 15));
    assertEquals("my_dgesv", reading.at("dgesv.c", 15).get(0).routine());
    assertEquals(List.of(), reading.at("dgesv.c", 11));
    assertEquals(Subject.OUTER_LOOP, reading.at("dgesv.c", 39).get(0).subject());
  }

  @Test
  void classicIntelReport() {
    Reading reading = Reading.of(Reading.shared("other-remarks/intel-dgesv-ipo.optrpt"));
    assertEquals(111 + 2, reading.remarks().size()); // Two loops are labelled as having versions.
    assertContains(
        reading.digest(),
        "main.c:19 missed LOOP not vectorised: it has a call",
        "dgesv.c:8 missed OUTER_LOOP not vectorised",
        "dgesv.c:25 note LOOP versioned",
        "dgesv.c:42 done LOOP vectorised, 4 wide dgesv.c:42 done REMAINDER vectorised, 2 wide");
  }
}
