package jcollect.analysis.compare;

import static jcollect.analysis.compare.Made.asking;
import static jcollect.analysis.compare.Made.at;
import static jcollect.analysis.compare.Made.text;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.render.Forms;
import jcollect.analysis.verdict.Outcome;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanSite.Kind;
import jcollect.testing.Csv;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 20)
class SpanComparisonTest {
  private static final int RUNS = 6;

  private static Side runs(ObjIntConsumer<Made> eachRun) {
    Made made = Made.sampled("/p", RUNS);
    for (int run = 0; run < RUNS; run++) {
      eachRun.accept(made.count(100, at("main", "/a.c", 1)), run);
      made.endRun();
    }
    return made.side();
  }

  private static Side once(Consumer<Made> run) {
    Made made = Made.sampled("/p", 0).count(100, at("main", "/a.c", 1));
    run.accept(made);
    return made.side();
  }

  private static SpanSite site(Made made, SpanKind kind, String name, int line) {
    return switch (kind) {
      case SPAN -> SpanSite.named(Kind.ROUTINE, name);
      case REGION -> made.site(Kind.TEAM, name + line, at(name, "/a.c", line));
      case CALL -> made.site(Kind.CALL, name, at("caller" + line, "/a.c", line));
      case KERNEL -> SpanSite.onGpu(Kind.KERNEL, name, at(name, "/a.c", line), "", "0", "");
    };
  }

  private static void add(Made made, SpanKind kind, String name, int line, long millis) {
    made.spans(site(made, kind, name, line), 1, millis);
  }

  private static String time(SpanKind kind) {
    return kind == SpanKind.KERNEL ? "KERNEL_TIME" : kind == SpanKind.CALL ? "time" : "elapsed";
  }

  /** Some columns of the rows of a kind's time, in the order of their text. */
  private static List<String> rows(
      Side before, Side after, SpanKind kind, String columns, String... options) {
    String name = kind == SpanKind.KERNEL || kind == SpanKind.CALL ? kind.word() : "routine";
    return Csv.rows(
            Forms.csv(
                new CompareReport(before, after, asking(kind.word(), options)).full().data().get()))
        .stream()
        .filter(row -> row.get("measure").equals(time(kind)) && !row.get("match").isEmpty())
        .map(
            row ->
                Stream.of((name + " " + columns).split(" "))
                    .map(row::get)
                    .collect(Collectors.joining(" ")))
        .sorted()
        .toList();
  }

  private static CompareReport gated(Side before, Side after, SpanKind kind, String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("gate:" + time(kind) + "=10");
    return new CompareReport(before, after, asking(kind.word(), all.toArray(String[]::new)));
  }

  /** For each run, the milliseconds of whichever of three things it has. */
  @Provide
  Arbitrary<List<Map<String, Integer>>> series() {
    return Arbitraries.of(100, 200)
        .flatMap(
            level ->
                Arbitraries.maps(
                        Arbitraries.of("a", "b", "c"),
                        Arbitraries.integers().between(level, level + 3))
                    .ofMinSize(2)
                    .ofMaxSize(3)
                    .list()
                    .ofSize(RUNS));
  }

  private static Side side(SpanKind kind, List<Map<String, Integer>> series, int factor) {
    return runs(
        (made, run) ->
            series.get(run).forEach((name, millis) -> add(made, kind, name, 5, factor * millis)));
  }

  @Property
  void aProfileAgainstItselfHasNoChange(
      @ForAll SpanKind kind, @ForAll("series") List<Map<String, Integer>> series) {
    Side side = side(kind, series, 1);
    List<String> rows = rows(side, side, kind, "match difference verdict");
    assertEquals(
        series.stream().flatMap(run -> run.keySet().stream()).distinct().count(), rows.size());
    assertEquals(
        List.of(), rows.stream().filter(row -> !row.matches("\\S+ both 0 (same|unsure)")).toList());
    assertFalse(gated(side, side, kind).outcome() == Outcome.FAILED);
  }

  @Property
  void swappingProfilesMirrorsTheRows(
      @ForAll SpanKind kind,
      @ForAll("series") List<Map<String, Integer>> first,
      @ForAll("series") List<Map<String, Integer>> second) {
    Side one = side(kind, first, 1);
    Side other = side(kind, second, 1);
    assertEquals(
        rows(one, other, kind, "before after p verdict"),
        rows(other, one, kind, "after before p verdict").stream()
            .map(
                row ->
                    row.endsWith("lower")
                        ? row.replace("lower", "higher")
                        : row.replace("higher", "lower"))
            .toList());
  }

  @Property
  void neitherTheOrderOfRunsNorTheScaleMatters(
      @ForAll SpanKind kind,
      @ForAll("series") List<Map<String, Integer>> first,
      @ForAll("series") List<Map<String, Integer>> second,
      @ForAll Random random) {
    List<Map<String, Integer>> shuffled = new ArrayList<>(second);
    Collections.shuffle(shuffled, random);
    String columns = "change low high p verdict";
    assertEquals(
        rows(side(kind, first, 1), side(kind, second, 1), kind, columns),
        rows(side(kind, first, 8), side(kind, shuffled, 8), kind, columns));
  }

  /** Six runs wholly above six others are 2 of 924 ways to deal them, and two rows are tested. */
  @Property
  void everyKindGetsVerdictsGatesAndSweeps(@ForAll SpanKind kind) {
    List<Side> sides =
        Stream.of(1000, 2000)
            .map(
                millis ->
                    runs(
                        (made, run) -> {
                          add(made, kind, "hot", 0, millis + run);
                          add(made, kind, "cold", 0, 1000 + run);
                        }))
            .toList();
    Side before = sides.get(0);
    Side after = sides.get(1);
    assertEquals(
        List.of("cold 1.0025 1.0025 1 same", "hot 1.0025 2.0025 0.004329004329004 higher"),
        rows(before, after, kind, "before after p verdict"));
    assertEquals(Outcome.FAILED, gated(before, after, kind).outcome());
    assertEquals(Outcome.PASSED, gated(after, before, kind).outcome());
    assertEquals(Outcome.PASSED, gated(before, after, kind, "routine:cold").outcome());
    assertContains(
        text(Sweep.of(List.of(after, before, after), asking(kind.word()))),
        "2.00 s * 1.00 s 2.00 s");
    assertContains(
        text(new CompareReport(before, after, asking("")).full()), "1.00 s 2.00 s +99.8%");
  }

  /** Tested beside 30 others, the p of 2 in 924 would be adjusted to over 0.05. */
  @Property
  void lightRowsAreNotTestedAndSoHideNoChange(@ForAll SpanKind kind) {
    List<Side> sides =
        Stream.of(10_000, 20_000)
            .map(
                millis ->
                    runs(
                        (made, run) -> {
                          add(made, kind, "hot", 0, millis + run);
                          for (int i = 0; i < 30; i++) {
                            add(made, kind, "light" + i, 0, 1 + run);
                          }
                        }))
            .toList();
    assertEquals(
        List.of("hot 0.002164502164502 higher", "light0  unsure"),
        rows(sides.get(0), sides.get(1), kind, "p verdict").subList(0, 2));
  }

  private static Side atLines(SpanKind kind, String source, int... lines) {
    return once(
        made -> {
          made.source("/a.c", source);
          for (int line : lines) {
            add(made, kind, "f", line, line);
          }
        });
  }

  @Example
  void whatMovedIsPairedInOrderAndElseByTextOrLine() {
    SpanKind kernel = SpanKind.KERNEL;
    Side kernels = atLines(kernel, "", 1, 4);
    assertEquals(
        List.of("f:1>2 both", "f:4>5 both"),
        rows(kernels, atLines(kernel, "", 2, 5), kernel, "match"));
    Side more = atLines(kernel, "", 1, 5, 7);
    assertEquals(
        List.of("f:1 both", "f:4 only before", "f:5 only after", "f:7 only after"),
        rows(kernels, more, kernel, "match"));
    assertEquals(
        List.of("f:1 both", "f:4>7 both", "f:5 only after"),
        rows(kernels, more, kernel, "match", "rename:f:4=f:7"));

    SpanKind region = SpanKind.REGION;
    String two = "omp\nfirst\n}\nomp\nsecond\n}\n";
    assertEquals(
        List.of("f  1", "f 1 4", "f 4 7"),
        rows(
            atLines(region, two, 1, 4),
            atLines(region, "omp\nnew\n}\n" + two, 1, 4, 7),
            region,
            "line_before line_after"));
  }

  @Property
  void namesMayChangeByTemplateArgumentsOrARename(@ForAll SpanKind kind) {
    Side before = once(made -> add(made, kind, "tile<16>", 0, 1));
    assertEquals(
        List.of("tile<32> both"),
        rows(before, once(made -> add(made, kind, "tile<32>", 0, 1)), kind, "match"));
    Side renamed = once(made -> add(made, kind, "block", 0, 1));
    assertEquals(List.of("block both"), rows(before, renamed, kind, "match", "rename:tile=block"));
    assertContains(
        text(new CompareReport(before, renamed, asking(kind.word(), "rename:tyle=block")).full()),
        "-rename tyle=block joins nothing");
  }

  @Example
  void aRoutineChoosesAnMpiCallOrItsCaller() {
    Side side =
        once(
            made -> {
              add(made, SpanKind.CALL, "MPI_Send", 1, 100);
              add(made, SpanKind.CALL, "MPI_Send", 2, 20);
              add(made, SpanKind.CALL, "MPI_Recv", 2, 3);
            });
    assertEquals(
        List.of("MPI_Send 0.12"), rows(side, side, SpanKind.CALL, "after", "routine:mpi_send"));
    assertEquals(
        List.of("MPI_Recv 0.003", "MPI_Send 0.02"),
        rows(side, side, SpanKind.CALL, "after", "routine:caller2"));
    assertThrows(UserError.class, () -> rows(side, side, SpanKind.CALL, "after", "routine:none"));
  }

  @Example
  void totalsLeaveOutNestedRegionsAndMpiInit() {
    for (SpanKind kind : List.of(SpanKind.REGION, SpanKind.CALL)) {
      List<Side> sides =
          Stream.of(100, 900)
              .map(
                  millis ->
                      runs(
                          (made, run) -> {
                            add(made, kind, "outer", 1, 1000 + run);
                            made.spans(
                                site(made, kind, "MPI_Init", 2), 1, millis + run, Amount.IS_NESTED);
                          }))
              .toList();
      assertEquals(Outcome.PASSED, gated(sides.get(0), sides.get(1), kind).outcome());
      assertEquals(
          Outcome.FAILED, gated(sides.get(0), sides.get(1), kind, "routine:MPI_Init").outcome());
    }
  }

  @Example
  void aTimeThatLacksCallsOrASideGetsNoGate() {
    SpanKind span = SpanKind.SPAN;
    Side before = runs((made, run) -> add(made, span, "f", 0, 1000 + run));
    Side lacking =
        runs((made, run) -> made.spans(site(made, span, "f", 0), 1, run + 1, Amount.UNTIMED));
    assertEquals(
        List.of("f unsure traced against traced, partial"),
        rows(before, lacking, span, "verdict basis"));
    CompareReport report = gated(before, lacking, span);
    assertEquals(Outcome.UNDECIDED, report.outcome());
    assertContains(report.gateSentences().get(0), "elapsed in f", "lower bound");

    report = gated(before, runs((made, run) -> add(made, span, "g", 0, 1)), span, "routine:f");
    assertEquals(Outcome.UNDECIDED, report.outcome());
    assertContains(text(report.full()), "has no such routine", "only before");
  }

  @Example
  void underTheSimulatorOnlyCountsAreCompared() {
    Made made = Made.simulated("/p").count(100, at("main", "/a.c", 1));
    add(made, SpanKind.REGION, "f", 1, 1000);
    Side side = made.side();
    CompareReport report = gated(side, side, SpanKind.REGION);
    assertEquals(Outcome.UNDECIDED, report.outcome());
    assertContains(text(report.full()), "there are no times", "regions: instances", "meaningless");
    assertLacks(text(report.full()), "regions: elapsed", "1.00 s");
    assertEquals(List.of("f  "), rows(side, side, SpanKind.REGION, "before evidence"));
  }

  /** Four runs can show one change beyond a limit, but not once Holm's correction doubles p. */
  @Example
  void aGateSaysWhenTheNumberOfRowsOrRunsKeepsItFromDeciding() {
    BiFunction<Integer, Integer, Side> series =
        (runs, millis) -> {
          Made made = Made.sampled("/p", runs);
          for (int run = 0; run < runs; run++) {
            add(made, SpanKind.SPAN, "f", 0, millis + run);
            add(made, SpanKind.SPAN, "g", 0, 1000 + run);
            made.count(100, at("main", "/a.c", 1)).endRun();
          }
          return made.side();
        };
    Side before = series.apply(4, 1000);
    Side after = series.apply(4, 2000);
    assertContains(
        gated(before, after, SpanKind.SPAN).gateSentences().get(0),
        "once all the gates are allowed for",
        "-routine NAME");
    assertEquals(Outcome.FAILED, gated(before, after, SpanKind.SPAN, "routine:f").outcome());
    assertContains(
        text(new CompareReport(series.apply(2, 1000), after, asking("span")).full()),
        "N is too small to tell");
    assertContains(
        assertThrows(
                UserError.class,
                () -> new CompareReport(before, after, asking("", "gate:elapsed=5")))
            .getMessage(),
        "-by span");
  }

  @Example
  void keysThatDoNotSuitAndSidesWithoutSpansAreRefused() {
    for (String keys : List.of("span,rank", "kernel,line", "region,call", "call,thread")) {
      assertContains(
          assertThrows(UserError.class, () -> asking(keys)).getMessage(), "takes no other key");
    }
    Side traced = once(made -> add(made, SpanKind.SPAN, "f", 0, 1));
    assertContains(
        assertThrows(UserError.class, () -> rows(traced, traced, SpanKind.REGION, "match"))
            .getMessage(),
        "-by span");
    assertContains(
        assertThrows(UserError.class, () -> rows(traced, once(made -> {}), SpanKind.SPAN, "match"))
            .getMessage(),
        "-trace ROUTINE");
  }
}
