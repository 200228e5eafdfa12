package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jcollect.events.catalog.DefinitionsFile;
import jcollect.testing.Csv;
import org.junit.jupiter.api.Test;

class DefinitionsIT extends Workbench {
  private static final String DEFINITIONS =
      """
      [event.TOUCHES]
      spec = "page-faults:1"
      about = "First touches"

      [metric.TOUCHED_KB]
      formula = "TOUCHES * 4"

      [metric.FAULTS_PER_MS]
      formula = "TOUCHES / (CPU_TIME * 1000)"

      [set.faults]
      events = ["CPU_TIME", "TOUCHES"]
      metrics = ["FAULTS_PER_MS"]
      """;

  @Test
  void definitionsOutliveTheirFile() {
    compile("phases", "-fopenmp");
    write("my.toml", "\ufeff" + DEFINITIONS.replace("\n", "\r\n"));
    output("jcollect -definitions my.toml -set faults -interval 0.1 ./phases; rm my.toml");
    Map<String, String> touch = table("-metric 'MB=touched_kb / 1000' -sort mb -by line").get(0);
    assertEquals(
        List.of("touch", "1000", "4000", "4"),
        fields(touch, "routine", "TOUCHES", "TOUCHED_KB", "MB"));
    Map<String, String> total = table("-by total").get(0);
    assertEquals(
        number(total, "TOUCHES") / number(total, "CPU_TIME") / 1000,
        number(total, "FAULTS_PER_MS"),
        1e-6);
    assertTrue(
        number(total, "FAULTS_PER_MS_low") < number(total, "FAULTS_PER_MS")
            && number(total, "FAULTS_PER_MS") < number(total, "FAULTS_PER_MS_high"));
    assertContains(output("jprof"), "First touches", "= TOUCHES / (CPU_TIME * 1000)");
  }

  @Test
  void theNearestFileHoldsAndAMetricBringsItsEvents() {
    output(
        """
        mkdir -p config/jcollect
        printf '[metric.%s]\\nformula = "%s"\\n' A 1 B 1 C 1 > config/jcollect/jcollect.toml
        printf '[metric.%s]\\nformula = "%s"\\n' B 2 C 2 > jcollect.toml
        printf '[metric.%s]\\nformula = "%s"\\n' C 3 > given.toml
        XDG_CONFIG_HOME=$PWD/config jcollect -definitions given.toml -metric "D='minor-faults' * 0 + THREADS" true
        rm -r config *.toml
        """);
    Map<String, String> total = table("-by total").get(0);
    assertEquals(List.of("1", "2", "3", "1"), fields(total, "A", "B", "C", "D"));
    assertTrue(number(total, "minor-faults") > 0);
  }

  @Test
  void aWrongFileIsRefusedBeforeTheProgramStartsWithACaret() {
    write("jcollect.toml", "[metric.M]\nformula = \"CPU_TIME * * 2\"\n");
    String said = run("jcollect touch ran").expect(125).err();
    assertTrue(
        said.contains(
            "jcollect.toml:2\n    formula = \"CPU_TIME * * 2\"\n    " + " ".repeat(22) + "^\n"),
        said);
    output("test ! -e ran");
  }

  @Test
  void theListSaysWhatCanBeHadAndWhyNot() {
    write("jcollect.toml", DEFINITIONS);
    List<Map<String, String>> here = Csv.rows(output("jcollect -list-events -format csv"));
    assertEquals(
        List.of("counted", "First touches"),
        fields(row(here, "name", "TOUCHES"), "status", "about"));
    assertEquals("counted", row(here, "name", "faults").get("status"));
    List<Map<String, String>> refused =
        Csv.rows(output(refusing("EPERM") + "jcollect -list-events -format csv"));
    assertEquals("simulated", row(refused, "name", "L1D_MISSES").get("status"));
    assertEquals("simulated", row(refused, "name", "dcache").get("status"));
    assertEquals(
        List.of("unavailable", "INST_RETIRED / CPU_CLK_UNHALTED"),
        fields(row(refused, "name", "IPC"), "status", "definition"));
    assertContains(row(refused, "name", "CPU_TIME").get("reason"), "seccomp");
  }

  @Test
  void anotherProcessorCanBeListed() {
    String zen = output("jcollect -list-events llc -cpu Genoa");
    assertContains(zen, "Zen 4", "r4843", "A proxy", "LLC_MISS_RATE");
    assertLacks(zen, "PAGE_FAULTS");
    assertContains(
        output("jcollect -list-events LLC_MISSES -cpu alderlake"), "goldencove:", "gracemont:");
    assertContains(run("jcollect -list-events -cpu zen9").expect(125).err(), "did you mean");
  }

  @Test
  void theCheckFindsSoftwareEventsSound() {
    Map<String, String> faults =
        row(Csv.rows(output("jcollect -check-events -format csv")), "event", "PAGE_FAULTS");
    assertEquals(List.of("agrees", "2000"), fields(faults, "verdict", "expected"));
  }

  @Test
  void aFileThatIsReadUnaskedIsNamedWhereItChangesAStandardName() {
    write(
        "jcollect.toml",
        """
        [metric.LLC_MISS_RATE]
        formula = "LLC_MISSES/L1D_REFS"
        [metric.MINE]
        formula = "1"
        """);
    String said = "jcollect.toml:2 redefines LLC_MISS_RATE as LLC_MISSES/L1D_REFS";
    assertContains(
        run("jprof $ROOT/test-data/promises/simulated.out -format csv").expect(0).err(), said);
    assertLacks(output("jprof $ROOT/test-data/promises/sampled.out"), "redefines");
    output("jcollect -dcache -engine simulate true");
    assertEquals("1\n", output("jprof | grep -c redefines"));
    assertContains(output("rm jcollect.toml; jprof"), said);

    write(
        "jcollect.toml", "[event.LLC_MISSES]\nspec = 'r1'\n[set.time]\nevents = ['PAGE_FAULTS']\n");
    assertContains(output("jcollect true; jprof"), "redefines the set time as PAGE_FAULTS");
    assertContains(
        DefinitionsFile.read(folder + "/jcollect.toml")
            .replacedEventsAndSets(List.of("LLC_MISSES"), List.of())
            .toString(),
        "jcollect.toml:2 redefines LLC_MISSES");
  }
}
