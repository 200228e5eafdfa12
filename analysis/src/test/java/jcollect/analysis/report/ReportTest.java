package jcollect.analysis.report;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Tally;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Forms;
import jcollect.analysis.render.MarkdownForm;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Terminal;
import jcollect.analysis.render.TextForm;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.Definitions;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Location;
import jcollect.events.profile.Metric;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import jcollect.testing.Csv;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
  private static final Path PROFILES = Shell.ROOT.resolve("test-data/profiles");
  private static final Terminal PIPE = new Terminal(Terminal.UNLIMITED, false, false);

  private static Dataset dataset(byte[] bytes, String program) throws IOException {
    Tally tally = new Tally();
    return new Dataset(
        ProfileReader.read(new ByteArrayInputStream(bytes), "p", tally), tally, program);
  }

  private static Report report(Dataset data, View view) {
    Catalog catalog = new Catalog(List.of(Definitions.ofOptions(view.metrics())));
    List<String> names = view.metrics().stream().map(Definitions::metricName).toList();
    View named =
        new View(view.by(), view.sort(), view.top(), view.routine(), view.inlining(), names);
    return new ProfileReport(data, catalog.metrics(data.profile().metrics()), named).full();
  }

  private static View by(String keys, String... metrics) {
    return new View(
        Key.parseList(keys), "", OptionalInt.empty(), "", Inlining.USER, List.of(metrics));
  }

  private static List<Map<String, String>> rows(View view) throws IOException {
    return Csv.rows(Forms.csv(report(dataset(Example.bytes(), ""), view).data().get()));
  }

  private static List<String> column(List<Map<String, String>> rows, String name) {
    return rows.stream().map(row -> row.get(name)).toList();
  }

  @Test
  void aSampledShareIsQuestionedOnlyBeyondItsInterval() throws IOException {
    // Of the sweep's samples, 930 are misses and 1,000 references.
    for (String factor : List.of("1.12", "1.5")) {
      MetricBook book = new MetricBook();
      book.addAll(List.of(new Metric("SHARE", factor + " * LLC_MISSES / LLC_REFS", "", "%", true)));
      List<Diagnostic> caveats =
          new ProfileReport(dataset(Example.bytes(), ""), book, View.OVERVIEW).caveats();
      assertEquals(
          factor.equals("1.5"),
          caveats.stream().anyMatch(caveat -> caveat.text().contains("SHARE is 140% in a row of")),
          caveats.toString());
      assertEquals(
          factor.equals("1.5"),
          caveats.stream().anyMatch(caveat -> caveat.text().contains("impossible")));
    }
  }

  /** The saved file keeps the promise that released profiles go on opening: never rewrite it. */
  @Test
  void theReleasedProfileGivesItsReports() throws IOException {
    for (byte[] bytes :
        List.of(Files.readAllBytes(PROFILES.resolve("format-1.out")), Example.bytes())) {
      Dataset data = dataset(bytes, "");
      assertGolden(
          "overview.txt", TextForm.of(report(data, View.OVERVIEW), new Terminal(80, false, false)));
      assertGolden("lines.csv", Forms.csv(report(data, by("line")).data().get()));
      assertGolden("total.json", Forms.json(report(data, by("total"))));
      assertGolden("routines.md", MarkdownForm.of(report(data, by("routine"))));
    }
  }

  private static void assertGolden(String name, String text) throws IOException {
    Path file = PROFILES.resolve("format-1." + name);
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(file, text);
    }
    assertEquals(
        Files.readString(file),
        text,
        "if the change is meant, run again with -Dgolden.update=true");
  }

  @Test
  void multiplexedCountsAreScaledAndRatesComeFromSums() throws IOException {
    Map<String, String> sweep = rows(by("routine")).get(0);
    assertEquals("Grid<double>::sweep", sweep.get("routine"));
    assertEquals(
        List.of("1860000", "0.93", "930", "2000000", "0.93", "0.5", "9300", "140000"),
        Stream.of(
                "LLC_MISSES",
                "LLC_MISSES_share",
                "LLC_MISSES_samples",
                "LLC_REFS",
                "LLC_MISS_RATE",
                "IPC",
                "LLC_MPKI",
                "HITS")
            .map(sweep::get)
            .toList());
    assertEquals(0.85, Double.parseDouble(sweep.get("LLC_MISS_RATE_low")), 0.005);
    assertEquals(1.02, Double.parseDouble(sweep.get("LLC_MISS_RATE_high")), 0.005);
  }

  @Test
  void thinEvidenceAndDivisionByZeroAreEmptyNotZero() throws IOException {
    Map<String, String> thin = rows(by("routine", "Z=LLC_MISSES/(THREADS-3)")).get(3);
    assertEquals(
        List.of("20000", "", "", ""),
        Stream.of("LLC_MISSES", "LLC_MISS_RATE", "IPC", "Z").map(thin::get).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "total",
        "routine",
        "line",
        "file",
        "module",
        "thread",
        "process",
        "routine,thread",
        "line,module,process"
      })
  void rowsAddUpToTheTotal(String keys) throws IOException {
    assertEquals(
        2_000_000, column(rows(by(keys)), "LLC_MISSES").stream().mapToLong(Long::parseLong).sum());
  }

  @ParameterizedTest
  @CsvSource({"USER, Grid<double>::sweep", "INNERMOST, std::vector::at", "OUTERMOST, main"})
  void inlinedCodeCountsWhereAsked(Inlining inlining, String routine) throws IOException {
    assertEquals(
        routine,
        rows(new View(List.of(Key.ROUTINE), "", OptionalInt.empty(), "", inlining, List.of()))
            .get(0)
            .get("routine"));
  }

  @Test
  void anIdleThreadShowsInTheBalanceOfARoutine() throws IOException {
    View view =
        new View(
            List.of(Key.THREAD),
            "LLC_MISSES",
            OptionalInt.empty(),
            "sweep",
            Inlining.USER,
            List.of());
    assertEquals(List.of("1200000", "660000", "0"), column(rows(view), "LLC_MISSES"));
    assertContains(
        TextForm.of(report(dataset(Example.bytes(), ""), view), PIPE),
        "minimum 0, mean 620k, maximum 1.20M",
        "#".repeat(20));
  }

  @Test
  void aMetricSortsLikeAnyColumnWithUnknownsLast() throws IOException {
    View view =
        new View(List.of(Key.ROUTINE), "ipc", OptionalInt.empty(), "", Inlining.USER, List.of());
    assertEquals(List.of("3", "1", "0.5", ""), column(rows(view), "IPC"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"total", "routine", "line", "file", "module", "thread", "process", "line,thread"})
  void everyColumnOfEveryTableSortsInEveryForm(String keys) throws IOException {
    Dataset data = dataset(Example.bytes(), "");
    int size = rows(by(keys)).size();
    for (Column column : report(data, by(keys)).data().get().columns()) {
      if (column.role() != Column.Role.FIGURE && column.role() != Column.Role.DETAIL) {
        Report sorted =
            report(
                data,
                new View(
                    Key.parseList(keys),
                    column.name(),
                    OptionalInt.empty(),
                    "",
                    Inlining.USER,
                    List.of()));
        assertEquals(size, sorted.data().get().rows().size());
        assertContains(TextForm.of(sorted, PIPE), "LLC_MISSES");
      }
    }
  }

  @Test
  void anotherProgramCanBeChosenAfterwards() throws IOException {
    assertEquals(100, dataset(Example.bytes(), "dash").total().samples(0));
    assertContains(
        assertThrows(UserError.class, () -> dataset(Example.bytes(), "bash")).observed(),
        "/usr/bin/dash",
        "/home/u/solver");
  }

  @Test
  void aMetricThatLacksItsEventSaysWhich() {
    assertContains(
        assertThrows(UserError.class, () -> rows(by("total", "L2_MPKI"))).observed(),
        "lacks L2_MISSES");
  }

  @Test
  void namesStayText() throws IOException {
    assertEquals("'=cmd()|<b>*\\x1b[2J\"x\",\\xe9", rows(by("routine")).get(3).get("routine"));
    Report report = report(dataset(Example.bytes(), ""), by("routine"));
    assertLacks(TextForm.of(report, PIPE) + Forms.json(report) + MarkdownForm.of(report), "\033");
    assertContains(MarkdownForm.of(report), "=cmd()\\|\\<b\\>\\*");
  }

  @Test
  void textFitsEveryWidthAndLosesNoFigure() throws IOException {
    Dataset data = dataset(Example.bytes(), "");
    for (View view : List.of(View.OVERVIEW, by("line"), by("total"), by("routine,thread"))) {
      Report report = report(data, view);
      for (int width = 60; width < 200; width++) {
        String text = TextForm.of(report, new Terminal(width, false, true));
        for (String line : text.split("\n")) {
          assertTrue(Printable.width(line) <= width, width + ":\n" + text);
        }
        assertContains(text, "LLC_MISS_RATE", "LLC_MPKI", "IPC", "INST_RETIRED");
      }
    }
  }

  @Test
  void aPartialProfileIsLabelledInEveryForm() throws IOException {
    byte[] bytes = Example.bytes();
    Report report = report(dataset(Arrays.copyOf(bytes, bytes.length - 1), ""), by("routine"));
    for (String text :
        List.of(
            TextForm.of(report, PIPE),
            MarkdownForm.of(report),
            Forms.json(report),
            Forms.csv(report.data().get()))) {
      assertContains(text, "sampled, partial");
    }
  }

  @Test
  void discardedSamplesAreNotBlamedOnTheBuffers() throws IOException {
    Profile example = dataset(Example.bytes(), "").profile();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ProfileWriter writer = new ProfileWriter(out, example.run(), example.measures(), List.of());
    int context = writer.add(new Context(writer.add(new ProcessImage(7, "/a", true)), 0, 7));
    int module = writer.add(new CodeModule("/a", ""));
    int stack = writer.add(new StackNode(-1, writer.add(new Location(module, 0, "", List.of()))));
    for (int measure = 0; measure < 2; measure++) {
      writer.addSample(measure, context, stack, 0, 900, 900);
      writer.add(new Total(measure, "cpu", 1000, 300, 300, 0, 0, measure == 0 ? 100 : 14));
    }
    writer.finish(example.ending().orElseThrow());
    String said = Forms.json(report(dataset(out.toByteArray(), ""), by("total")));
    assertContains(
        said, "100 samples of LLC_MISSES (10.0%) were discarded", "\"lost_samples\": 14");
    assertLacks(said, "14 samples", "full buffers", "of the counted LLC_MISSES");
  }

  @Test
  void eachKindOfCoreIsScaledByItself() throws IOException {
    Profile example = dataset(Example.bytes(), "").profile();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ProfileWriter writer = new ProfileWriter(out, example.run(), example.measures(), List.of());
    writer.add(new Total(0, "cpu_core", 600, 300, 300));
    writer.add(new Total(0, "cpu_atom", 50, 100, 50));
    writer.add(new Total(1, "cpu_core", 0, 300, 0));
    writer.finish(example.ending().orElseThrow());
    Dataset data = dataset(out.toByteArray(), "");
    assertEquals(OptionalDouble.of(700), data.coverage(0).counted());
    assertEquals(
        "", Csv.rows(Forms.csv(report(data, by("total")).data().get())).get(0).get("LLC_REFS"));
    assertContains(TextForm.of(report(data, by("total")), PIPE), "LLC_REFS not counted");
  }
}
