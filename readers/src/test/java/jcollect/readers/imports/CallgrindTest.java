package jcollect.readers.imports;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcollect.events.base.UserError;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Frame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallgrindTest {
  static final String FILE =
      """
      # callgrind format
      version: 1
      creator: callgrind-3.19.0
      cmd: ./a 1
      desc: D1 cache: 32768 B, 64 B, 8-way associative
      desc: L2 cache: 1048576 B, 64 B, direct-mapped
      positions: instr line
      events: Ir D1mr D2mr
      summary: 0

      ob=(1) /no/a
      fl=(1) /no/a.f90
      fn=(1) main
      0x10 5 10
      cfn=(2) resid_._omp_fn.0
      calls=2 0x40 20
      +4 +1 300 30 2
      cfn=(3) other_
      calls=1 0x80 30
      * * 107 10
      fn=(3)
      0x80 30 7
      jump=1 +2 *
      * *
      cfn=(2)
      calls=1 0x40 20
      +1 * 100 10
      fn=(2)
      0x40 20 150 40 2
      fi=(2) /no/b.h
      +2 -13 250

      totals: 417 40 2
      """;

  @TempDir Path folder;

  private Imported read(String text) throws IOException {
    return Imported.of(Files.writeString(folder.resolve("callgrind.out"), text));
  }

  @Test
  void costsAreExactAndPathsAreSharedOutAndLabelled() throws IOException {
    Imported read = read(FILE);
    assertEquals(Map.of("Ir", 417L, "D1mr", 40L, "D2mr", 2L), read.weights());
    assertEquals(
        Map.of("main", 10L, "main>other", 7L, "main>resid", 301L, "main>other>resid", 99L),
        read.stacks());
    assertContains(read.said(), "ESTIMATED");
    assertEquals(
        List.of("L1D=32K:8", "LLC=1M:1"),
        read.profile().run().simulatedCaches().stream().map(CacheLevel::spelling).toList());
    assertTrue(
        read.profile().locations().stream()
            .anyMatch(
                location ->
                    location
                        .frames()
                        .get(0)
                        .equals(new Frame("resid", "resid", "/no/a.f90", "/no/b.h", 7, 0))));
  }

  @Test
  void whatTheSummaryCountsBeyondTheRowsIsInTheTotal() throws IOException {
    Imported read = read(FILE.replace("summary: 0", "summary: 429 40 3"));
    assertEquals(Map.of("Ir", 429L, "D1mr", 40L, "D2mr", 3L), read.weights());
    assertEquals(12L, read.stacks().get("[in no routine]"), read.stacks().toString());
    assertFalse(read.profile().isPartial());
  }

  private static final String HEAD = "# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\n";

  /** Each line is a function, its own cost, and then callees with the cost of those calls. */
  private static String graph(String... functions) {
    StringBuilder text = new StringBuilder(HEAD);
    long total = 0;
    for (String function : functions) {
      String[] words = function.split(" ");
      text.append("fn=" + words[0] + "\n1 " + words[1] + "\n");
      total += Long.parseLong(words[1]);
      for (int i = 2; i < words.length; i += 2) {
        text.append("cfn=" + words[i] + "\ncalls=1 1\n1 " + words[i + 1] + "\n");
      }
    }
    return text + "totals: " + total + "\n";
  }

  private static double inclusive(Map<String, Long> stacks, String routine) {
    return stacks.entrySet().stream()
        .filter(stack -> (">" + stack.getKey() + ">").contains(">" + routine + ">"))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  @Test
  void theCallersOfARecursionKeepTheirWholeCost() throws IOException {
    // The calls within the recursion are 500 deep, so they cost far more than the whole run.
    Map<String, Long> stacks =
        read(graph(
                "main 1 a 30000 b 10000",
                "a 0 even 30000",
                "b 0 odd 10000",
                "even 10000 odd 10000000 leaf 20000",
                "odd 10000 even 10000000",
                "leaf 20000"))
            .stacks();
    assertEquals(40_001, inclusive(stacks, "main"));
    assertEquals(30_000, inclusive(stacks, "a"), 30);
    assertEquals(10_000, inclusive(stacks, "b"), 30);
    assertEquals(20_000, inclusive(stacks, "leaf"));
  }

  @Test
  void pathsTooManyToKeepLoseNoCost() throws IOException {
    List<String> functions = new ArrayList<>();
    for (int level = 0; level < 30; level++) {
      String callees = " left" + level + " 300000 right" + level + " 100000";
      functions.add("f" + level + " 0" + callees);
      functions.add("left" + level + " 0 f" + (level + 1) + " 300000");
      functions.add("right" + level + " 0 f" + (level + 1) + " 100000");
    }
    functions.add("f30 400000");
    Map<String, Long> stacks = read(graph(functions.toArray(String[]::new))).stacks();
    assertEquals(400_000, inclusive(stacks, "f0"));
    // Paths are drawn by chance, but none is favoured.
    assertEquals(
        100_000,
        IntStream.range(0, 30).mapToDouble(i -> inclusive(stacks, "right" + i)).sum() / 30,
        5_000);
  }

  @Test
  void levelsOfRecursionAndCallersAreNoPartOfAName() throws IOException {
    Imported read =
        read(graph("main 1 descend'main 110", "descend'main 10 descend'2 100", "descend'2 100"));
    assertEquals(
        Map.of("main", 1L, "main>descend", 10L, "main>descend>descend", 100L), read.stacks());
    assertEquals(Map.of("of<'a>", 5L), read(graph("of<'a>'2 5")).stacks());
  }

  @Test
  void anotherToolsCountsAreNotCalledSimulated() throws IOException {
    Imported read =
        read(
"""
version: 1
creator: xdebug 3.1.0
cmd: a.php
events: Time_(10ns) Memory

fl=a.php
fn={main}
1 20 -5
""");
    assertFalse(read.profile().run().isSimulated());
    assertEquals(20, read.weight("Time_(10ns)"));
  }

  @Test
  void aWrongTotalOrTruncationAtAnyByteIsAnErrorOrPartial() throws IOException {
    assertContains(
        read(FILE.replace("150", "151")).said(), "total of 417 Ir, but the rows add up to 418");
    assertContains(
        assertThrows(UserError.class, () -> read(FILE.replace("150", "9".repeat(30)))).getMessage(),
        "line 29",
        "63 bits");
    for (int length = 0; length < FILE.stripTrailing().length(); length++) {
      try {
        assertTrue(read(FILE.substring(0, length)).profile().isPartial(), "cut at " + length);
      } catch (UserError refused) {
        assertContains(refused.getMessage(), "callgrind.out");
      }
    }
  }
}
