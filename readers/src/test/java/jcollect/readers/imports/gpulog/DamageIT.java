package jcollect.readers.imports.gpulog;

import static java.util.Objects.requireNonNull;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.ProfileSource;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs cut at every byte, and ranks' lines shuffled together. */
class DamageIT {
  @TempDir Path folder;

  private static String fixture(String name) throws IOException {
    return Files.readString(Shell.ROOT.resolve("test-data/gpu/" + name + ".log"));
  }

  private Profile read(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("log"), text);
    try (ProfileSource source =
        new ProfileSource(
            file.toString(),
            new ImportOptions("", "", "", true, true, false, new Environment(List.of())))) {
      return source.read(samples -> {});
    }
  }

  private static Map<SpanSite, SpanTotal> work(Profile profile) {
    return profile.spans().totals().stream()
        .filter(row -> row.site().kind() != SpanSite.Kind.STATED)
        .collect(Collectors.toMap(SpanTotal::site, row -> row.at(row.site(), 0), SpanTotal::plus));
  }

  @Test
  void timingDataCutAnywhereIsPartialAndHasNoWrongTime() throws IOException {
    String log = fixture("timing-2015").strip();
    Map<SpanSite, SpanTotal> whole = work(read(log));
    for (int length = log.indexOf('\n'); length < log.length() - 1; length++) {
      Profile cut = read(log.substring(0, length));
      assertTrue(cut.isPartial(), "at " + length);
      for (SpanTotal row : work(cut).values()) {
        SpanTotal full = requireNonNull(whole.get(row.site()), "at " + length);
        assertTrue(!row.device().isKnown() || row.device().equals(full.device()), "at " + length);
        assertTrue(!row.host().isKnown() || row.host().equals(full.host()), "at " + length);
        assertTrue(row.count() == full.count() || row.count() == SpanTotal.UNKNOWN, "at " + length);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nvprof", "nvprof-csv"})
  void aTableCutWithinItsKernelsIsPartial(String name) throws IOException {
    String log = fixture(name);
    for (int length = log.indexOf("result:") + "result:".length();
        length < log.indexOf("[CUDA memcpy") - 1;
        length++) {
      assertTrue(read(log.substring(0, length)).isPartial(), "at " + length);
    }
  }

  @Test
  void shuffledRanksAreSummedRightlyOrRefusedWithTheLine() throws IOException {
    String one = fixture("timing-2015");
    String two = fixture("timing-2013").replace("main", "solve");
    Map<SpanSite, SpanTotal> truth = work(read(one + two));
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 500; round++) {
      List<Deque<String>> ranks =
          List.of(new ArrayDeque<>(one.lines().toList()), new ArrayDeque<>(two.lines().toList()));
      StringBuilder log = new StringBuilder();
      for (int rank = 0;
          !ranks.get(0).isEmpty() || !ranks.get(1).isEmpty();
          rank = random.nextInt(2 + round % 20) == 0 ? 1 - rank : rank) {
        log.append(ranks.get(rank).isEmpty() ? "" : ranks.get(rank).remove() + "\n");
      }
      try {
        assertEquals(truth, work(read(log.toString())), log.toString());
      } catch (UserError e) {
        assertContains(e.problem(), " at line ");
        refused++;
      }
    }
    assertTrue(refused > 100 && refused < 500, refused + " refused");
  }

  @Test
  void anImpossibleTimeIsUnknownAndMixedTablesAreRefused() throws IOException {
    Profile odd = read(fixture("nvprof").replace("1.98000s", "1.7e+10s"));
    assertEquals(1, odd.spans().totals().stream().filter(row -> !row.times().isKnown()).count());
    assertContains(odd.diagnostics().toString(), "impossible time at line 8");
    String doubled = fixture("nvprof").replaceFirst("( GPU activities.*\n)", "$1$1");
    assertContains(assertThrows(UserError.class, () -> read(doubled)).problem(), "at line 6");
  }

  @Test
  void aSpreadsheetsCopyReadsTheSame() throws IOException {
    String summary = fixture("nvprof-csv");
    for (String text :
        List.of(
            summary.replace(",100,", ",1E+02,"),
            summary.replace("\"Time", "\"TIME").replace("\"Name", "\"name"))) {
      assertEquals(work(read(summary)), work(read(text)), text);
    }
    String trace = fixture("nvprof-trace-csv");
    String swapped = trace.replaceAll("(?m)^([^,\n]*,[^,\n]*,)([^,\n]*,)([^,\n]*,)", "$1$3$2");
    assertEquals(work(read(trace)), work(read(swapped.replace("\"7\"", "7.0"))));
  }

  @Test
  void holesAndTextInAHeaderShiftNothing() throws IOException {
    String log = fixture("nvprof");
    assertEquals(work(read(log)), work(read("\0\0\0\n" + log.replace("Type", "step 7 done"))));
  }

  @Test
  void coloursStampsAndWindowsLineEndsChangeNothing() throws IOException {
    for (String name : List.of("timing-2012", "timing-2015", "nvprof", "nvprof-trace-csv")) {
      String plain = fixture(name);
      String dressed =
          plain.replaceAll("(?m)^(.*)$", "2024-05-06T07:08:09.123Z \033[32m$1\033[0m\r");
      assertEquals(work(read(plain)), work(read(dressed)), name);
    }
  }
}
