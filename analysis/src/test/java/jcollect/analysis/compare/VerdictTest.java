package jcollect.analysis.compare;

import static jcollect.analysis.compare.Made.asking;
import static jcollect.analysis.compare.Made.at;
import static jcollect.analysis.compare.Made.rows;
import static jcollect.analysis.compare.Made.simulated;
import static jcollect.analysis.compare.Made.text;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.render.Forms;
import jcollect.analysis.render.Report;
import jcollect.analysis.verdict.Outcome;
import jcollect.events.base.UserError;
import jcollect.events.profile.Frame;
import jcollect.testing.Csv;
import org.junit.jupiter.api.Test;

class VerdictTest {
  private static final Frame HOT = at("hot", "/a.c", 1);

  private static Side runs(long... counts) {
    Made made = Made.sampled("/p", counts.length);
    Arrays.stream(counts).forEach(count -> made.count(count, HOT).endRun());
    return made.side();
  }

  private static Outcome gate(Side before, Side after, String... gates) {
    return new CompareReport(
            before,
            after,
            asking("", Stream.of(gates).map(gate -> "gate:" + gate).toArray(String[]::new)))
        .outcome();
  }

  @Test
  void repeatsGiveMediansAndSameNeedsANarrowInterval() {
    Side before = runs(1000, 1001, 1002, 1003, 5000);
    Map<String, String> row = rows(before, runs(900, 901, 902, 903, 904), "total").get(0);
    assertEquals(
        List.of("1002", "902", "lower", "repeats"),
        Stream.of("before", "after", "verdict", "evidence").map(row::get).toList());
    assertEquals(
        "same",
        rows(runs(1000, 1001, 1002, 1003), runs(1005, 1006, 1007, 1008), "total")
            .get(0)
            .get("verdict"));
    assertEquals(
        "unsure",
        rows(runs(900, 1000, 1050, 1100), runs(901, 1001, 1051, 1101), "total")
            .get(0)
            .get("verdict"));
  }

  @Test
  void tooFewRunsAreSaidToBeTooFew() {
    Side before = runs(1000, 1001, 1002);
    Side after = runs(2000, 2001, 2002);
    assertEquals(
        List.of("unsure", ""),
        Stream.of("verdict", "low").map(rows(before, after, "total").get(0)::get).toList());
    assertContains(text(new CompareReport(before, after, asking("")).full()), "too small to tell");
    assertEquals(Outcome.UNDECIDED, gate(before, after, "LLC_MISSES=5"));
  }

  @Test
  void oneRunASideHintsAtLargeChangesOnlyAndGatesNothing() {
    Function<Long, Side> once = count -> Made.sampled("/p", 0).count(count, HOT).side();
    Side before = once.apply(100_000L);
    assertEquals("unsure", rows(before, once.apply(100_000L), "total").get(0).get("verdict"));
    Map<String, String> slight = rows(before, once.apply(105_000L), "total").get(0);
    assertTrue(Double.parseDouble(slight.get("low")) > 0.04);
    assertEquals(
        List.of("unsure", "one-run"), Stream.of("verdict", "evidence").map(slight::get).toList());
    assertEquals("higher", rows(before, once.apply(200_000L), "total").get(0).get("verdict"));
    CompareReport report =
        new CompareReport(before, once.apply(200_000L), asking("", "gate:LLC_MISSES=5"));
    assertEquals(Outcome.UNDECIDED, report.outcome());
    assertContains(
        text(report.full()),
        "run-to-run variation was not measured",
        "probably rose",
        "-repeat 10");
  }

  @Test
  void aGateFailsOrPassesOnlyOnSoundEvidence() {
    Side before = runs(1000, 1010, 1020, 1030, 1040, 1050);
    Side after = runs(1100, 1110, 1120, 1130, 1140, 1150);
    assertEquals(Outcome.FAILED, gate(before, after, "llc_misses=2,5"));
    assertEquals(Outcome.UNDECIDED, gate(before, after, "LLC_MISSES=10%"));
    assertEquals(Outcome.PASSED, gate(before, after, "LLC_MISSES=20", "WALL_TIME=20 %"));
    assertEquals(Outcome.FAILED, gate(before, after, "LLC_MISSES=10", "WALL_TIME=1"));
    assertEquals(Outcome.PASSED, gate(after, before, "LLC_MISSES=0"));
    assertEquals(Outcome.FAILED, gate(after, before, "LLC_MISSES=-2"));
    assertEquals(Outcome.PASSED, gate(runs(70, 70, 70, 70), runs(70, 70, 70, 70), "LLC_MISSES=0"));

    Side exact = simulated("/p").count(1000, HOT).side();
    assertEquals(
        Outcome.PASSED, gate(exact, simulated("/p").count(1050, HOT).side(), "LLC_MISSES=5"));
    assertEquals(
        Outcome.FAILED, gate(exact, simulated("/p").count(1051, HOT).side(), "LLC_MISSES=5"));
    assertEquals(
        Outcome.UNDECIDED,
        gate(exact, simulated("/p", 2 << 20).count(2000, HOT).side(), "LLC_MISSES=5"));
    assertEquals(
        Outcome.UNDECIDED, gate(exact, simulated("/p").count(10, HOT).cutShort(), "LLC_MISSES=5"));
    assertContains(
        assertThrows(UserError.class, () -> gate(exact, exact, "L2_MISSES=5")).getMessage(),
        "not in both",
        "LLC_MISSES");
    assertContains(
        assertThrows(UserError.class, () -> gate(exact, exact, "WALL_TIME=5")).getMessage(),
        "-repeat");
    for (String bad :
        List.of(
            "LLC_MISSES",
            "=5",
            "LLC_MISSES=",
            "LLC_MISSES=five",
            "LLC_MISSES=1,000",
            "LLC_MISSES=NaN",
            "LLC_MISSES=-100")) {
      assertThrows(UserError.class, () -> Gate.parse(bad), bad);
    }
  }

  @Test
  void unlikeOrPartialSidesGetNoVerdict() {
    Side exact = simulated("/p").count(1000, HOT).side();
    Side measured = runs(10, 11, 12, 13, 14);
    assertEquals(
        List.of("1000", "12", "", "unsure", ""),
        Stream.of("before", "after", "change", "verdict", "evidence")
            .map(rows(exact, measured, "routine").get(0)::get)
            .toList());
    assertContains(
        text(new CompareReport(exact, measured, asking("")).full()),
        "simulated on one side and measured on the other",
        "engine: simulated -> measured");
    assertEquals(Outcome.UNDECIDED, gate(exact, measured, "LLC_MISSES=5"));
    Map<String, String> partial =
        rows(exact, simulated("/p").count(10, HOT).cutShort(), "routine").get(0);
    assertEquals("unsure", partial.get("verdict"));
    assertContains(partial.get("basis"), "partial");
    assertContains(
        text(
            new CompareReport(exact, simulated("/p", 2 << 20).count(5, HOT).side(), asking(""))
                .full()),
        "LLC=1M:8 -> LLC=2M:8",
        "caches differ");
  }

  @Test
  void fewerMissesWithNoGainInTimeIsSaidInThoseWords() {
    Function<Long, Side> padded =
        misses -> {
          Made made = Made.sampled("/p", 5);
          IntStream.range(0, 5)
              .forEach(run -> made.count(misses + run, HOT).idle(2000 - misses).endRun());
          return made.side();
        };
    assertContains(
        text(new CompareReport(padded.apply(1000L), padded.apply(600L), asking("")).full()),
        "Fewer misses with no gain in time.",
        "hot (-39.9%) accounts for all");
    assertLacks(
        text(
            new CompareReport(runs(1000, 1001, 1002, 1003), runs(600, 601, 602, 603), asking(""))
                .full()),
        "no gain");
  }

  @Test
  void aSweepMarksTheBestOfEachRow() {
    Frame cold = at("cold", "/a.c", 9);
    List<Side> sides =
        List.of(
            simulated("/t8").count(900, HOT).count(10, cold).side(),
            simulated("/t16").count(500, HOT).count(20, cold).side(),
            simulated("/t32").count(700, HOT).count(10, cold).side());
    Report report = Sweep.of(sides, asking(""));
    assertContains(text(report), "is best in t16", "hot 900 * 500 700", "cold (*) 10 20 10");
    Map<String, String> hot = Csv.rows(Forms.csv(report.data().get())).get(0);
    assertEquals(
        List.of("hot", "900", "500", "700", "t16", "lower"),
        Stream.of("routine", "t8", "t16", "t32", "best", "verdict").map(hot::get).toList());
  }
}
