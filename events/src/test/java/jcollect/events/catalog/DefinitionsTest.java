package jcollect.events.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jcollect.events.base.UserError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionsTest {
  private static final String CLEAN =
      """
      [event.FAULTS]
      spec = "page-faults:1"
      about = "d\u00e9fauts"

      [metric.PER_MS]
      formula = "FAULTS / (CPU_TIME * 1000)"

      [set.faults]
      events = ["CPU_TIME", "FAULTS"]
      metrics = ["PER_MS"]
      """;

  @TempDir Path folder;

  private static Catalog checked(Definitions... layers) {
    Catalog catalog = new Catalog(List.of(layers));
    catalog.check(List.of(), List.of(), name -> false);
    return catalog;
  }

  private List<Object> contents(byte[] bytes) throws IOException {
    Catalog catalog =
        checked(DefinitionsFile.read(Files.write(folder.resolve("d.toml"), bytes).toString()));
    return List.of(catalog.userEvents(), catalog.userMetrics(), catalog.set("FAULTS"));
  }

  @Test
  void filesAsPeopleSaveThemReadAlike() throws IOException {
    List<Object> clean = contents(CLEAN.getBytes(UTF_8));
    assertContains(clean.toString(), "d\u00e9fauts", "FAULTS / (CPU_TIME * 1000)");
    String windows = "\ufeff" + CLEAN.replace("\n", "\r\n");
    for (byte[] variant :
        List.of(
            windows.getBytes(UTF_8),
            windows.getBytes(StandardCharsets.UTF_16LE),
            windows.getBytes(StandardCharsets.UTF_16BE),
            CLEAN.getBytes(StandardCharsets.ISO_8859_1),
            CLEAN.replace("\n", "\r").getBytes(UTF_8),
            ("```toml\n" + CLEAN + "```\n").getBytes(UTF_8),
            CLEAN.replace(" = ", "\u00a0=\u00a0").getBytes(UTF_8),
            CLEAN.replace("[metric", "[Metric").replace("spec", "SPEC").strip().getBytes(UTF_8))) {
      assertEquals(clean, contents(variant));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[metric.M]~formula = 'CPU_TIME / / 2'|d:2|'/' stands where|22",
        "[metric.M]~formula = '2 * LLC_MISES'|d:2|did you mean LLC_MISSES|15",
        "[metric.M]~formula = 'cache-misses / 2'|d:2|hyphen|11",
        "[metric.M]~formula = CPU_TIME|d:2|Unexpected|10",
        "[metric.M]~formula = \u201cA\u201d|d:2|typographic|10",
        "[metric.M]~formula = 5|d:2|in quotes|10",
        "[metric.M]~fromula = '1'|d:2|did you mean formula|0",
        "[metric.M]|d:1|has no formula|0",
        "[metrics.M]~formula = '1'|d:1|did you mean metric|1",
        "[metric.M]~formula = '1'~[metric.M]~formula = '2'|d:3|defined twice|0",
        "[metric.M]~formula = '1'~[metric.m]~formula = '2'|d:3|defined twice, first at d:2|1",
        "[metric.LLC_MISSES]~formula = '1'|d:1|an event's name|8",
        "[metric.THREADS]~formula = '1'|d:1|a constant's name|8",
        "[event.E]~spec = 'r12:0'|d:2|period is 0|8",
        "[set.s]~events = ['CPU_TIM']|d:1|did you mean CPU_TIME|0",
        "[set.s]~metrics = ['IPD']|d:1|IPC|0"
      })
  void faultsGetFileLineAndCaret(String text, String where, String said, int caret) {
    UserError error =
        assertThrows(
            UserError.class, () -> checked(DefinitionsFile.parse("d", text.replace('~', '\n'))));
    assertContains(error.getMessage(), where, said);
    assertEquals(caret, error.caret(), error.excerpt());
  }

  @Test
  void aCircleIsSpeltOut() {
    UserError error =
        assertThrows(
            UserError.class,
            () -> checked(Definitions.ofOptions(List.of("A=B+1", "B=C", "C=2*A"))));
    assertContains(error.getMessage(), "circular", "A needs B needs C needs A");
  }

  @Test
  void theNearestDefinitionHolds() {
    Catalog catalog =
        checked(Definitions.ofOptions(List.of("per_ms=7")), DefinitionsFile.parse("d", CLEAN));
    assertEquals("7", catalog.metrics(List.of()).require("PER_MS").formula());
  }

  @Test
  void aLongRunOfCommentsShiftsNoLineNumber() {
    String part = "# off\n\n".repeat(20_000) + "[metric.A]\nformula = \"1\"\n";
    assertContains(
        assertThrows(UserError.class, () -> DefinitionsFile.parse("d", part + part)).getMessage(),
        "d:80003",
        "first at line 40001");
  }

  @Test
  void hugeOrDeepFilesAreRefused() {
    assertContains(
        assertThrows(UserError.class, () -> contents(new byte[2 << 20])).observed(), "limit");
    assertContains(
        assertThrows(
                UserError.class, () -> DefinitionsFile.parse("d", "a = " + "[".repeat(200_000)))
            .problem(),
        "d:1");
  }
}
