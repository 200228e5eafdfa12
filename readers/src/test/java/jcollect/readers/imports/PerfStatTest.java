package jcollect.readers.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcollect.events.base.UserError;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Total;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PerfStatTest {
  static final String PLAIN =
      """
      result 12 of 40
       Performance counter stats for './solve 9':

                1,234.50 msec task-clock                #    0.999 CPUs utilized
           4,000,000,000      cycles                    #    3.240 GHz
           6,000,000,000      instructions              #    1.50  insn per cycle
                 250,000      cache-references
                   1,234      cache-misses              #    0.494 % of all cache refs

             1.235000000 seconds time elapsed
      """;
  private static final Map<String, Long> COUNTS =
      Map.of(
          "task-clock",
          1_234_500_000L,
          "cycles",
          4_000_000_000L,
          "instructions",
          6_000_000_000L,
          "cache-references",
          250_000L,
          "cache-misses",
          1234L);

  @TempDir Path folder;

  private Imported read(String text) throws IOException {
    return read(text.getBytes(UTF_8), "");
  }

  private Imported read(byte[] bytes, String suffix) throws IOException {
    return Imported.of(Files.write(folder.resolve("stat"), bytes) + suffix, "", List.of());
  }

  private static String local(String group, String decimal) {
    return PLAIN.replace(",", "\0").replaceAll("(?<=\\d)\\.", decimal).replace("\0", group);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        ",|.",
        ".|,",
        "\" \"|,",
        "\"\u202f\"|,",
        "\"\u00a0\"|,",
        "\u2019|.",
        "'|.",
        "\"\"|.",
        "\"\"|,"
      })
  void everyLocaleReadsTheSame(String group, String decimal) throws IOException {
    Imported read = read(local(group, decimal));
    assertEquals(COUNTS, read.weights());
    assertEquals(1_235_000_000L, read.profile().ending().orElseThrow().wallNanos());
    assertEquals(List.of("./solve", "9"), read.profile().run().command());
  }

  @Test
  void soDoesWhatMailEditorsAndLogsMakeOfIt() throws IOException {
    for (String text :
        List.of(
            PLAIN.replace("\n", "\r\n"),
            PLAIN.replace("\n", "\r"),
            PLAIN.replaceAll("(?m)^", "> > "),
            PLAIN.replaceAll("(?m)^", "// "),
            PLAIN.replaceAll(" +", " "),
            PLAIN.replaceAll("(?m)^", "2024-05-01T10:00:00.123Z "),
            PLAIN.replace("1.50", "\033[35m1.50\033[m"),
            PLAIN.replace("4,000,000,000", "4,00,00,00,000"),
            "noise 5\n".repeat(20_000) + PLAIN)) {
      assertEquals(COUNTS, read(text).weights(), text);
    }
    assertEquals(COUNTS, read(PLAIN.getBytes(StandardCharsets.UTF_16), "").weights());
    assertEquals(
        COUNTS, read(local("\u00a0", ",").getBytes(StandardCharsets.ISO_8859_1), "").weights());
  }

  @Test
  void aHybridOutputIsScaledBackToTheTimeOnEachKind() throws IOException {
    String hybrid =
        """
         Performance counter stats for './solve 9':
                  1,234.50 msec task-clock
             4,400,000,000      cpu_core/cycles/            (75.00%)
             2,800,000,000      cpu_atom/cycles/            (25.00%)
             7,000,000,000      cpu_core/instructions/  #  1.59  insn per cycle
                                                        #  0.10  stalled cycles per insn  (75.00%)
             3,000,000,000      cpu_atom/instructions/      (25.00%)
                   300,000      cpu_core/cache-references/  (75.00%)
                   100,000      cpu_atom/cache-references/  (25.00%)
                     1,000      cpu_core/cache-misses/      (75.00%)
                     1,936      cpu_atom/cache-misses/      (25.00%)
               1.235000000 seconds time elapsed
        """;
    assertEquals(COUNTS, read(hybrid).weights());
    assertEquals("INST_RETIRED", read(hybrid).meaning("instructions"));
    String pinned =
        PLAIN.replaceAll(
            "(?m)^(.*) (cycles|instructions|cache-\\w+)( .*)?$",
            "$1 cpu_core/$2/\n <not counted>  cpu_atom/$2/  (0.00%)");
    assertEquals(COUNTS, read(pinned).weights());
    assertEquals(
        7_200_000_000L,
        read(hybrid.replace("./solve 9", "system wide").replaceAll("\\(.*%\\)", ""))
            .weight("cycles"));
  }

  @Test
  void aHybridsIntervalsAreEachScaledBack() throws IOException {
    Imported read =
        read(
            """
            1.000000000,4000,,cpu_core/cycles/,10,100.00,,
            1.000000000,<not counted>,,cpu_atom/cycles/,0,0.00,,
            2.000000000,8000,,cpu_core/cycles/,5,50.00,,
            2.000000000,2000,,cpu_atom/cycles/,5,50.00,,
            """);
    assertEquals(4000 + 8000 / 2 + 2000 / 2, read.weight("cycles"));
    assertLacks(read.said(), "no counter");
  }

  private static String hybridIntervals(String... shares) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < shares.length; i++) {
      text.append(i / 2 + 1)
          .append(
              i % 2 == 0 ? ".001000000   1,000,000   cpu_core" : ".001000000   400,000   cpu_atom")
          .append("/instructions/   (")
          .append(shares[i])
          .append(".00%)\n");
    }
    return text.toString().replace("400,000", "400000");
  }

  @Test
  void withoutAHeadingTheSharesTellProcessorsFromACommand() throws IOException {
    String steady = hybridIntervals("50", "50", "50", "50");
    assertEquals(2_800_000, read(steady).weight("instructions"));
    assertEquals(
        500_000_000, read(steady).profile().totals().stream().mapToLong(Total::runningNanos).sum());
    assertContains(read(steady).said(), "does not say whether", "look like whole processors'");
    Map<String, Long> proven =
        Map.of(
            hybridIntervals("80", "60", "70", "50"),
            2_800_000L,
            steady + "2.001000000   8000.00 msec cpu-clock\n",
            2_800_000L,
            steady + "2.001000000   1000.00 msec task-clock\n",
            1_400_000L,
            hybridIntervals("75", "25", "75", "25"),
            1_700_000L,
            // Enabled for 12 s and 8 s, as only the counters of processors can be.
            "100,,cpu_core/instructions/,6000,50.00,,\n40,,cpu_atom/instructions/,4000,50.00,,\n",
            140L);
    for (Map.Entry<String, Long> text : proven.entrySet()) {
      assertEquals(text.getValue(), read(text.getKey()).weight("instructions"), text.getKey());
      assertLacks(read(text.getKey()).said(), "does not say whether");
    }
    assertContains(read(hybridIntervals("10", "40", "40", "10")).said(), "look like a command's");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0x1234", "4:0x2e", "4k_alias", "_mine", "mem:0x1000/8:w"})
  void anEventMayBeNamedByItsCode(String name) throws IOException {
    String human = PLAIN.replace("cache-references", name);
    for (String text :
        List.of(human, human.replaceAll(" +", " "), "250000,," + name + ",9,100.00,,\n")) {
      assertEquals(250_000, read(text).weight(name), text);
    }
  }

  @Test
  void aCountThatCannotBeReadIsNotDroppedInSilence() throws IOException {
    assertContains(
        read(PLAIN.replace("cache-references", "e".repeat(1000))).said(), "Line 7", "left out");
    assertContains(
        read("9,,cycles,5,100.00,,\n7,," + "e".repeat(1000) + ",5,100.00,,\n").said(), "Line 2");
    assertLacks(read(PLAIN).said(), "left out");
  }

  private static final String SEPARATED =
      "106.84,msec,task-clock,106844989,100.00,0.39,CPUs utilized\n1234567,,cs,9,50.00,3.5,/sec\n";

  @Test
  void aSpreadsheetsCopyReadsTheSame() throws IOException {
    for (String text :
        List.of(
            SEPARATED.replaceAll("[^,\n]+", "\"$0\""),
            SEPARATED.replace(",", " , "),
            SEPARATED.replace(".00", "").replace("msec", "MSEC"),
            SEPARATED.replace("100.00", "1E+02").replace("1234567", "1234567.0"),
            SEPARATED.replace("1234567", "\"1,234,567\""),
            SEPARATED.replace(",", ";").replace(".", ",").replace("1234567", "1.234.567"))) {
      Imported read = read(text);
      assertEquals(Map.of("task-clock", 106_840_000L, "cs", 1_234_567L), read.weights(), text);
      assertEquals(500_000_000L, read.profile().totals().get(1).runningNanos(), text);
      assertFalse(read.profile().isPartial(), text);
    }
    String json = "{\"counter-value\": \" 7.0\", \"event\": \"cs\", \"pcnt-running\": 1e2}\n";
    assertEquals(1_000_000_000L, read(json).profile().totals().get(0).runningNanos());
  }

  @Test
  void aDamagedRowIsNamed() throws IOException {
    assertContains(read(SEPARATED.replace("100.00", "#N/A")).said(), "Line 1 ", "left out");
    assertContains(read(SEPARATED.replace("1234567", "1.23E+06")).said(), "Line 2 ");
    assertContains(
        assertThrows(UserError.class, () -> read("[\n{\n \"counter-value\": \"7\",\n"))
            .getMessage(),
        "line 3",
        "one count on each line");
  }

  @Test
  void countsInAGpusLogArePointedTo() throws IOException {
    String log = Files.readString(Shell.ROOT.resolve("test-data/gpu/nvprof.log")) + PLAIN;
    assertContains(read(log).said(), "#stat");
    assertEquals(COUNTS, read(log.getBytes(UTF_8), "#stat").weights());
    assertEquals(
        COUNTS, read((PLAIN.replace(" 9", "") + log).getBytes(UTF_8), "#stat#2").weights());
  }

  @Test
  void aShareBelongsToItsOwnCounter() throws IOException {
    String topDown =
        """
            TopdownL1   #  20.0 %  tma_backend_bound
                        #  10.0 %  tma_retiring   (40.00%)
        """;
    Map<String, Long> running =
        Map.of(topDown, 1_000_000_000L, "(25.00%)\n", 250_000_000L, "[25.00%]\n", 250_000_000L);
    for (Map.Entry<String, Long> below : running.entrySet()) {
      Imported read = read(PLAIN.replace("cache refs\n", "cache refs\n" + below.getKey()));
      assertEquals(below.getValue(), read.profile().totals().get(4).runningNanos(), below.getKey());
    }
  }

  @Test
  void anIntervalWithoutACounterIsAGapAndOneAsleepIsNot() throws IOException {
    String text = "1.000000000,40,,cycles,9,100.00,,\n2.000000000,<not counted>,,cycles,0,0.00,,\n";
    assertContains(read(text).said(), "cycles got no counter", "too low");
    assertLacks(read(text.replace(",0.00", ",100.00")).said(), "no counter");
  }

  @Test
  void aSummaryIsNotAddedToItsIntervals() throws IOException {
    String text =
        """
        # started on Mon May  6 10:00:00 2024
        1.000000000,40,,cycles,9,100.00,,
        2.000000000,2,,cycles,9,100.00,,
        42,,cycles,18,100.00,,
        """;
    assertEquals(42, read(text).weight("cycles"));
    Imported untimed = read(PLAIN + "0.000000000 seconds user\n0.000000000 seconds sys\n");
    assertEquals(Ending.UNKNOWN_TIME, untimed.profile().ending().orElseThrow().userNanos());
  }

  @Test
  void aClockWithoutAUnitInJsonIsInNanoseconds() throws IOException {
    String line =
        """
        {"counter-value" : "283916.000000", "unit" : "", "event" : "task-clock", "pcnt-running" : 100.00}
        """;
    assertEquals(283_916, read(line).weight("task-clock"));
  }

  @Test
  void theShortSeparatedFormsOfOldVersionsAreReadWithAWarning() throws IOException {
    for (String mark : List.of(",", ",,", ";;")) {
      String text = "1.500000~task-clock\n1000~cycles\n<not supported>~branches\n7~l2_rqsts.miss\n";
      Imported read = read(text.replace("~", mark));
      assertEquals(
          Map.of("task-clock", 1_500_000L, "cycles", 1000L, "branches", 0L, "l2_rqsts.miss", 7L),
          read.weights());
      assertContains(read.said(), "may be perf's estimates", "branches: not supported");
    }
    assertLacks(read(PLAIN).said(), "old form");
    assertTrue(read("9,,cycles,5,100.00,,\n7,,instructions").profile().isPartial());
    assertThrows(UserError.class, () -> read("12,apples\n7,,pears\n"));
  }

  @Test
  void otherSpellingsOfEventsAreKept() throws IOException {
    Imported read =
        read(
            PLAIN
                .replace("instructions", "INST_RETIRED.ANY")
                .replace("cache-references", "raw 0x4f2e")
                .replace("cache-misses", "9p:9p_client_req"));
    assertEquals("INST_RETIRED", read.meaning("INST_RETIRED.ANY"));
    assertEquals(250_000, read.weight("r4f2e"));
    assertEquals(1234, read.weight("9p:9p_client_req"));
  }

  @Test
  void oldVersionsAndOtherFormsAreRead() throws IOException {
    String old =
"""
 Performance counter stats for 'a':
 1234.500000 task-clock # 0.9 CPUs
 10 cycles # 1 GHz [50.00%]
 2.500000      cpu-clock (msec)
 1.5 Joules power/energy-pkg/
 1.2 seconds time elapsed
""";
    assertEquals(
        Map.of(
            "task-clock",
            1_234_500_000L,
            "cycles",
            10L,
            "cpu-clock",
            2_500_000L,
            "power/energy-pkg/",
            1500L),
        read(old).weights());
    String german =
"""
1234,50,msec,task-clock,1234500000,100,00,0,99,CPUs utilized
77,,cpu/event=0x2e,umask=0x41/u,1234500000,50,00,,
""";
    Imported read =
        Imported.of(
            Files.writeString(folder.resolve("csv"), german).toString(), "skylake", List.of());
    assertEquals(
        Map.of("task-clock", 1_234_500_000L, "cpu/event=0x2e,umask=0x41/u", 77L), read.weights());
    assertEquals("LLC_MISSES", read.meaning("cpu/event=0x2e,umask=0x41/u"));
    assertEquals(
        Map.of("cycles", 30L),
        read("solve-41,10,,cycles,5,100.00,,\nsolve-42,20,,cycles,5,100.00,,\n").weights());
  }

  @Test
  void aDoubtfulNumberIsSettledByTheRestOrRefused() throws IOException {
    String line = "  1.234      cache-misses\n";
    assertContains(
        assertThrows(UserError.class, () -> read(line)).getMessage(),
        "1.234, on line 1,",
        "thousands in one locale");
    assertEquals(1234, read(line + "  0,5 seconds time elapsed\n").weight("cache-misses"));
    assertEquals(1234, read(line + "  5.000.000      cycles\n").weight("cache-misses"));
    assertContains(
        assertThrows(UserError.class, () -> read(line + "  5,000,000      cycles\n")).getMessage(),
        "a fraction");
    assertContains(
        assertThrows(UserError.class, () -> read("  1.234.567  cycles\n 5,000,000  instructions\n"))
            .getMessage(),
        "line 2",
        "another locale");
  }

  @Test
  void zerosBesideBillionsAreADeadCounter() throws IOException {
    Imported dead = read(PLAIN.replace("250,000", "0").replace("  1,234  ", "0" + "  "));
    assertContains(dead.said(), "cache-misses and cache-references read 0", "dead counter");
    assertEquals(
        2, dead.profile().totals().stream().filter(total -> total.runningNanos() == 0).count());
    assertLacks(read(PLAIN.replace("  1,234  ", "0  ")).said(), "dead");
  }

  @Test
  void runsOfOneCommandAreRepeatsAndOthersStayApart() throws IOException {
    byte[] text = (PLAIN + PLAIN.replace("solve 9", "solve 8") + PLAIN).getBytes(UTF_8);
    assertEquals(2, read(text, "#1").profile().repetitions().size());
    assertEquals(COUNTS, read(text, "#2").weights());
    assertContains(
        assertThrows(UserError.class, () -> read(text, "")).getMessage(), "stat#2 (./solve 8)");
    assertContains(assertThrows(UserError.class, () -> read(text, "#3")).getMessage(), "holds 2");
  }

  @Test
  void truncationAtAnyByteIsAnErrorOrPartial() throws IOException {
    for (int length = 0; length < PLAIN.stripTrailing().length(); length++) {
      try {
        assertTrue(read(PLAIN.substring(0, length)).profile().isPartial(), "cut at " + length);
      } catch (UserError refused) {
        assertContains(refused.getMessage(), "stat");
      }
    }
  }
}
