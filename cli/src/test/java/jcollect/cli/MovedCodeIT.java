package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Code that was copied to huge pages, or generated, with both engines. */
class MovedCodeIT extends Workbench {
  private static final String SIMULATE =
      "jcollect -quiet -engine simulate -dcache -cache L1D=32K:8,L2=256K:8,LLC=1M:16 ";

  @BeforeEach
  void build() {
    compile("moved_code", "-ldl");
    output("gcc -O2 -g -shared -fPIC -DLIBRARY moved_code.c -o moved.so");
  }

  /** Records a mode with each engine, and gives the top row of each profile. */
  private List<Map<String, String>> topRows(String mode) {
    output(
        SIMULATE
            + "-o simulated.out ./moved_code "
            + mode
            + " 5 < /dev/null > map; xargs rm -f < map");
    // The program stays until its samples are in the profile, however late the collector is.
    output(
        "for i in $(seq 100); do sleep 0.5; jprof -by routine -format csv sampled.out > seen 2>&1"
            + " || :; if grep -q '^sweep\\|^.generated' seen; then break; fi; done |"
            + " jcollect -quiet -o sampled.out ./moved_code "
            + mode
            + " 1500 > map; xargs rm -f < map");
    return List.of(
        table("-by routine -sort LLC_MISSES simulated.out").get(0),
        table("-by routine sampled.out").get(0));
  }

  private static void assertSweeps(List<Map<String, String>> rows, String routine, String module) {
    for (Map<String, String> row : rows) {
      assertEquals(routine, row.get("routine"));
      assertEquals(module, row.get("module").replaceAll(".*/", ""));
    }
    assertEquals(5 * 131_072, number(rows.get(0), "LLC_MISSES"), 100);
  }

  @Test
  void aCopyOfTheProgramsCodeAtItsOwnAddressKeepsItsNames() {
    assertSweeps(topRows("own"), "sweep", "moved_code");
  }

  @Test
  void soDoesALibrarys() {
    assertSweeps(topRows("library"), "sweep", "moved.so");
  }

  @Test
  void codeGeneratedWhereALibraryWasDoesNotTakeItsNames() {
    for (Map<String, String> row : topRows("reused")) {
      assertEquals("[generated code]", row.get("module"));
      assertFalse(row.get("routine").contains("sweep"), row::toString);
    }
  }

  @Test
  void aMapWrittenAtExitNamesEarlierSamples() {
    assertSweeps(topRows("late"), "generated sweep", "[generated code]");
  }
}
