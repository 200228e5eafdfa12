package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.Ending;
import jcollect.testing.Csv;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jprof advise}, on programs whose faults are known. */
class AdviceIT extends Workbench {
  private static final String RECORD =
      "jcollect -quiet -arrays -engine simulate -cache L1D=32K:8,L2=256K:8,LLC=32M:16 ";

  private static final String BY_MISSES = "-sort L2_MISSES ";

  private void record(String source, String variant) {
    String compiler =
        source.endsWith(".f90") ? "gfortran -cpp" : source.endsWith(".cpp") ? "g++" : "gcc";
    output(
        compiler
            + " -O2 -g -fopenmp -D"
            + variant
            + " $ROOT/test-data/faults/"
            + source
            + " -o program; "
            + RECORD
            + "-o "
            + variant
            + ".out ./program");
  }

  private List<Map<String, String>> advice(String profile) {
    return Csv.rows(output("jprof advise -format csv " + profile));
  }

  private double misses(String profile, String level) {
    return number(table("-by total " + profile).get(0), level + "_MISSES");
  }

  @ParameterizedTest
  @CsvSource({
    "order.f90, field, stride, interchange",
    "multiply.c, b, capacity, tile",
    "leading.f90, matrix, conflict, pad",
    "record.cpp, particles, stride, split",
    "sharing.c, tallies, sharing, separate",
    "sweeps.f90, /state/, capacity, fuse",
    "chase.cpp, nodes, stride, reorder"
  })
  void aPlantedFaultIsFoundAndItsTwinIsClear(
      String source, String array, String cause, String remedy) {
    record(source, "FAULT");
    record(source, "MENDED");
    List<Map<String, String>> findings = advice(BY_MISSES + "FAULT.out");
    assertEquals(
        List.of(List.of(array, cause, remedy)),
        findings.stream().map(row -> fields(row, "array", "cause", "remedy")).toList());
    assertEquals(List.of(), advice(BY_MISSES + "MENDED.out"));
    Map<String, String> first = findings.get(0);
    if (cause.equals("sharing")) {
      assertEquals("", first.get("avoidable"));
    } else {
      double saved =
          misses("FAULT.out", first.get("level")) - misses("MENDED.out", first.get("level"));
      double ratio = number(first, "avoidable") / saved;
      assertTrue(ratio > 0.5 && ratio < 2, () -> saved + " saved; " + first);
    }
  }

  @ParameterizedTest
  @EnabledOnOs(architectures = "amd64")
  @CsvSource(
      delimiter = '|',
      value = {
        "product | interchange | Interchange the `t` loop",
        "probe | prefetch | `__builtin_prefetch(&table[key[i + ",
        "step | reuse | Allocate `scratch` once",
        "dot | flag | reduction(+:SUM)",
        "pencils | pad | pad the plane. Pad the rows of `cube` by 64 bytes (4 elements of 16"
            + " bytes)",
        "panel | tile | Tile the `t` loop",
        "smooth | interchange | Split the `c` loop"
      })
  void theFirstAdviceIsWhatSavesMostTime(String routine, String remedy, String words) {
    output(
        "gcc -O3 -fno-tree-loop-distribute-patterns -g $ROOT/test-data/faults/remedies.c -o"
            + " program; jcollect -quiet -arrays -tlb -engine simulate -cpu haswell ./program "
            + routine);

    List<Map<String, String>> advice = advice("");

    Map<String, String> first = advice.get(0);
    assertEquals(List.of(routine, remedy), fields(first, "routine", "remedy"), advice::toString);
    assertContains(first.get("advice"), words);
    assertFalse(first.get("advice").contains("Make `edge`"));
    assertTrue(number(first, "gain") > 0 && number(first, "gain") <= number(first, "time"));
    assertContains(output("jprof advise"), "-engine simulate -tlb");
    if (routine.equals("probe")) {
      assertEquals("table", row(advice, "remedy", "hugepages").get("array"));
    }
  }

  @Test
  @EnabledOnOs(architectures = "amd64")
  void aLoopThatHasADirectiveIsNotGivenASecond() {
    output(
        "sed '/sum += a/i #pragma omp parallel for reduction(+:sum)'"
            + " $ROOT/test-data/faults/remedies.c >shared.c; gcc -O3 -fopenmp -g shared.c -o"
            + " program; OMP_NUM_THREADS=1 jcollect -quiet -arrays -engine simulate -cpu haswell"
            + " ./program dot");

    assertContains(
        row(advice(""), "remedy", "flag").get("advice"),
        "see that its OpenMP directive has `simd reduction(+:SUM)` after `for`");
  }

  /** A column of 512 lines would fit 48 KB and not 32, so the same misses have either cause. */
  @ParameterizedTest
  @CsvSource({"32K:8, stride", "48K:12, conflict"})
  void aTranspositionIsTiledWhicheverItsCause(String first, String cause) {
    String record =
        "jcollect -quiet -arrays -engine simulate -cpu zen3 -cache L2=128K:8,LLC=1M:16,L1D="
            + first;
    output("cp $W/transpose.c .; gcc -O2 -g transpose.c -o plain; " + record + " ./plain 512 1");

    Map<String, String> advised = advice("").get(0);
    assertEquals(List.of("tile", cause, "L1D"), fields(advised, "remedy", "cause", "level"));
    output(
        "jprof advise -patch >tile.patch; patch -p1 <tile.patch; gcc -O2 -g transpose.c -o tiled; "
            + record
            + " -o tiled.out ./tiled 512 1");
    double saved = misses("jprof.out", "L1D") - misses("tiled.out", "L1D");
    assertEquals(saved, number(advised, "avoidable"), 0.25 * saved);
  }

  @Test
  void healthyCodeGetsNoAdviceAndAShortRunSaysSo() {
    record("healthy.c", "HEALTHY");
    assertContains(output("jprof advise " + BY_MISSES + "HEALTHY.out"), "Nothing to advise");
    assertContains(output(RECORD + "true; jprof advise"), "too short to judge");
  }

  @Test
  void shortListsInLongRowsAreNotRecordsToSplit() {
    write(
        "lists.c",
        """
        int neighbours[20000 * 48];
        __attribute__((noipa)) int sum(const int *list, int count) {
          int all = 0;
          for (int k = 0; k < count; k++) all += list[k];
          return all;
        }
        int main(void) {
          for (int i = 0; i < 10 * 20000; i++) sum(&neighbours[i % 20000 * 48], 6);
        }
        """);
    output("gcc -O1 -g lists.c -o lists; " + RECORD + "./lists");
    assertEquals(
        List.of(),
        table("advise " + BY_MISSES).stream()
            .filter(row -> row.get("remedy").equals("split"))
            .toList());
  }

  /** The one figure in a finding's advice. */
  private static String figure(List<Map<String, String>> findings, String routine, String pattern) {
    Matcher found =
        Pattern.compile(pattern)
            .matcher(
                row(
                        findings.stream()
                            .filter(row -> row.get("routine").equals(routine))
                            .toList(),
                        "remedy",
                        "tile")
                    .get("advice"));
    assertTrue(found.find(), findings::toString);
    return found.group(1);
  }

  @Test
  void tilingTheTransposeAsToldLowersItsMisses() {
    compile("transpose");
    output(RECORD + "./transpose 1024 1");
    List<Map<String, String>> findings = advice("");
    Map<String, String> tile = row(findings, "remedy", "tile");
    assertContains(
        tile.get("evidence"),
        "`b` (here `dst`) is written with a stride of 8,192 bytes, and 8 of each 64 bytes are"
            + " used");
    String side =
        figure(findings, "transpose", "Tile the `i` loop .* and the `j` loop .* by (\\d+) x");
    String text = output("COLUMNS=1000 jprof advise");
    assertContains(text, "Gains are estimates");
    output(
        "sed -i 's/TILE = 8/TILE = "
            + side
            + "/' transpose.c; gcc -O2 -g -DTILED transpose.c -o transpose");
    output(text.substring(text.indexOf("\njcollect "), text.indexOf("\n\nnote:")));
    assertTrue(
        misses("after.out", tile.get("level"))
            < misses("", tile.get("level")) - number(tile, "avoidable") / 2);
    assertEquals(
        "lower",
        Csv.rows(output("jprof compare jprof.out after.out -by array -format csv")).stream()
            .filter(
                row ->
                    fields(row, "array", "measure")
                        .equals(List.of("b", tile.get("level") + "_MISSES")))
            .findFirst()
            .orElseThrow()
            .get("verdict"));
  }

  @Test
  @EnabledOnOs(architectures = "amd64")
  void adviceOnASimulatedRunStaysHoweverLongTheKernelTook() {
    compile("transpose");
    output(RECORD + "./transpose 1024 1");
    setKernelsTime(0);
    List<Map<String, String>> atOnce = advice("");
    assertEquals("tile", atOnce.get(0).get("remedy"));

    // Such a run has been seen to take about this long.
    setKernelsTime(120);
    assertEquals(atOnce, advice(""));
    assertLacks(output("jprof bounds"), "[kernel]");

    setKernelsTime(2_000);
    assertEquals(atOnce, advice(""));
    assertContains(output("COLUMNS=1000 jprof advise"), "(under 1% of the run)");
    assertEquals(1.95, number(row(table("bounds"), "routine", "[kernel]"), "time"), 0.05);
  }

  private void setKernelsTime(long millis) {
    Endings.change(
        folder.resolve("jprof.out"),
        end -> new Ending(0, 0, end.wallNanos(), 500_000_000, millis * 1_000_000));
  }

  @Test
  void tilingMgridAsToldLowersItsMisses() {
    String record = RECORD.replace("256K", "128K");
    output("gfortran -cpp -O3 -g $W/mgrid.f90 -o mgrid; echo 63 1 | " + record + "./mgrid");
    // The prefetchers hide these misses, so a tile saves no time.
    assertEquals(List.of(), advice("-routine resid"));
    List<Map<String, String>> findings = advice(BY_MISSES + "-routine resid");
    String rows =
        figure(
            findings, "resid", "Tile the `j` loop .* by (\\d+): put `do jj.* outside the `k` loop");
    output(
        "gfortran -cpp -O3 -g -DTILED $W/mgrid.f90 -o mgrid; echo 63 1 "
            + rows
            + " | "
            + record
            + "-o after.out ./mgrid");
    double saved = misses("-routine resid", "L2") - misses("-routine resid after.out", "L2");
    assertEquals(1.25, number(row(findings, "remedy", "tile"), "avoidable") / saved, 0.75);
  }

  @Test
  void withoutCausesOrSourceItSaysWhatItCan() {
    compile("transpose");
    output(RECORD.replace("-arrays", "-dcache") + "./transpose 1024 1");
    // Some processors' TLBs also earn it a remedy.
    List<Map<String, String>> plain =
        advice("").stream().filter(each -> !each.get("remedy").equals("hugepages")).toList();
    assertEquals(List.of("", ""), fields(row(plain, "routine", "transpose"), "cause", "avoidable"));
    assertContains(output("COLUMNS=1000 jprof advise"), "jcollect -arrays -engine simulate");
    output(RECORD + "-no-source ./transpose 1024 1");
    assertEquals(
        "[heap at transpose.c:" + lineOf("transpose.c", "double *b") + "]",
        row(advice(""), "remedy", "tile").get("array"));
  }
}
