package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Remark;
import jcollect.events.text.TextLines;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Logs as they really arrive, and input that is damaged or excessive. */
class BadInputTest {
  static final String REMARK = "a.c:1:2: optimized: loop vectorized using 16 byte vectors\n";
  private static final String YAML =
      """
      --- !Missed
      Pass:            loop-vectorize
      DebugLoc:        { File: 'a b.c', Line: 4, Column: 3 }
      Function:        _ZN4grid5FieldIdLi3EE4stepEv
      Args:
        - String:          'loop not '
        - String:          "vectorized"
      ...
      """;
  private static final String JSON_START = "[{\"format\": \"1\", \"generator\": {}}, [], [";
  private static final String RECORD =
      """
      {"kind": "success", "location": {"line": 4, "file": "a.c", "column": 3}, "function": "f",
       "message": ["loop vectorized using ", {"expr": "16"}, " byte vectors\\n"]}\
      """;
  static final String JSON =
      JSON_START + RECORD + ", {\"kind\": \"scope\", \"children\": [" + RECORD + "]}]]";

  @TempDir Path folder;

  static Stream<String> logs() {
    Stream<String> fixtures =
        Stream.of("mixed.log", "minfo.log", "classic.optrpt", "icx.optrpt").map(Reading::fixture);
    return Stream.concat(fixtures, Stream.of(YAML));
  }

  @ParameterizedTest
  @MethodSource("logs")
  void theWayALogWasSavedChangesNothing(String log) throws IOException {
    Reading plain = Reading.of(folder, log);
    assertFalse(plain.remarks().isEmpty());
    List<String> variants = new ArrayList<>();
    variants.add(log.replace("\n", "\r\n"));
    variants.add(log.replace("\n", "\r"));
    variants.add(log.replace("\n", "  \n"));
    variants.add(log.stripTrailing());
    variants.add("\ufeff" + log);
    variants.add(log.replace("  ", "\u00a0 "));
    variants.add(log.replaceAll("(?m)^ {8}", "\t"));
    variants.add(log.replaceAll("([a-z]+:) ", "\033[01;36m\033[K$1\033[m\033[K "));
    variants.add(log.replaceAll("\\w+\\.c\\b", "\033]8;;file:///x\033\\\\$0\033]8;;\007"));
    variants.add("Script started\n\0\0\0\n" + log + "real 0m1.2s\n");
    for (String stamp :
        List.of(
            "2025-01-31T09:15:02.1234567Z ",
            "2025-01-31T09:15:02.123456Z 01E ",
            "[2025-01-31 09:15:02] ",
            "09:15:02 ",
            "#12 3.456 ",
            "> ")) {
      variants.add(log.replaceAll("(?m)^", stamp));
    }
    for (String variant : variants) {
      assertEquals(plain, Reading.of(folder, variant), variant);
    }
    assertEquals(plain, Reading.of(folder, ("\ufeff" + log).getBytes(UTF_16LE)));
    assertEquals(plain, Reading.of(folder, ("\ufeff" + log).getBytes(UTF_16BE)));
    assertEquals(plain, Reading.of(folder, gzip(log.getBytes(UTF_8))));
  }

  @Test
  void linesMayStraddleTheBuffer() {
    String log = Reading.fixture("classic.optrpt").replace("\n", "\r\n");
    assertEquals(
        Reading.of(folder, log).digest().repeat(300), Reading.of(folder, log.repeat(300)).digest());
  }

  @Test
  void namesThatAreNotUtf8KeepTheirBytes() {
    String name = Reading.of(folder, ("é" + REMARK).getBytes(ISO_8859_1)).remarks().get(0).file();
    assertArrayEquals("éa.c".getBytes(ISO_8859_1), OsText.encode(name));
  }

  @Test
  void aPipeIsRead() throws Exception {
    Shell.output(folder, "mkfifo pipe");
    Path pipe = folder.resolve("pipe");
    for (byte[] bytes : List.of(REMARK.getBytes(UTF_8), gzip(REMARK.getBytes(UTF_8)))) {
      FutureTask<Path> writer = new FutureTask<>(() -> Files.write(pipe, bytes));
      new Thread(writer).start();
      Reading reading = Reading.of(pipe);
      assertEquals("a.c:1\n", reading.places() + reading.warnings());
      assertEquals(pipe, writer.get());
    }
  }

  @Test
  void repeatsShareTheirStringsAndTheFilterIsAskedOnce() {
    Reading.of(folder, (REMARK + REMARK.replace("a.c", "b.c")).repeat(50));
    List<String> asked = new ArrayList<>();
    List<Remark> remarks = Reading.of(folder.resolve("input"), asked::add).remarks();
    assertEquals(List.of("a.c", "b.c"), asked);
    Set<Object> strings = Collections.newSetFromMap(new IdentityHashMap<>());
    remarks.forEach(r -> strings.addAll(List.of(r.file(), r.text(), r.gist())));
    assertEquals(4, strings.size());
  }

  @Test
  void nothingFoundSaysWhichFlagsMakeRemarks() {
    assertContains(
        Reading.of(folder, "gcc -O2 -c a.c\na.c:1:2: note: declared here\n  100, 0.5\n").warnings(),
        "found no compiler remarks in " + folder.resolve("input"),
        "-fopt-info",
        "-Rpass",
        "-Minfo",
        "-qopt-report");
    assertContains(Reading.of(folder, "RMRK\0\0").warnings(), "-fsave-optimization-record=yaml");
  }

  @Test
  void aMissingFileIsTheUsersToMend() {
    UserError error = assertThrows(UserError.class, () -> Reading.of(folder.resolve("absent")));
    assertEquals("no such file or folder", error.observed());
  }

  @Test
  void aCutReportKeepsWhatCameBeforeAndSaysSo() throws IOException {
    assertEquals("a.c:4 f\n".repeat(2), Reading.of(folder, JSON).places());
    Reading records = Reading.of(folder, JSON.substring(0, JSON.length() - 30));
    assertEquals("a.c:4 f\n", records.places());
    assertContains(records.warnings(), "may be missing");

    String log =
        IntStream.range(1, 5000)
            .mapToObj(i -> REMARK.replace(":1:", ":" + i + ":"))
            .collect(Collectors.joining());
    byte[] packed = gzip(log.getBytes(UTF_8));
    Reading text = Reading.of(folder, Arrays.copyOf(packed, packed.length / 2));
    assertTrue(text.remarks().size() > 1000);
    assertContains(text.warnings(), "it ends too soon");

    assertContains(
        Reading.of(folder, YAML.substring(0, YAML.length() - 12)).warnings(),
        "ends within a remark");
  }

  @Test
  void gzippedFilesMayBeJoined() throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(gzip(JSON.getBytes(UTF_8)));
    joined.write(gzip(JSON.getBytes(UTF_8)));
    Reading reading = Reading.of(folder, joined.toByteArray());
    assertEquals("a.c:4 f\n".repeat(4), reading.places() + reading.warnings());
  }

  @Test
  void aLineNumberIsNeverMisread() {
    assertEquals(
        "a.c:4 f\n".repeat(2), Reading.of(folder, JSON.replace(": 4,", ": 4.0,")).places());
    assertContains(Reading.of(folder, JSON.replace(": 4,", ": 4.5,")).warnings(), "not laid out");
  }

  @Test
  void recordsAreLimitedInLengthAndDepth() {
    String lengthy =
        "{\"message\": [\"" + "x".repeat(GccRecords.MAX_RECORD_LENGTH + 9999) + "\"]}]]";
    assertContains(Reading.of(folder, JSON_START + lengthy).warnings(), "longer than 16 million");
    assertContains(
        Reading.of(folder, JSON_START + "{\"children\": [".repeat(100_000)).warnings(),
        "not laid out");
  }

  @Test
  void anOverlongLineIsCutAndTheNextIsRead() {
    String lengthy = REMARK.strip() + " " + "x".repeat(3 * TextLines.MAX_LINE_BYTES) + REMARK;
    List<Remark> remarks = Reading.of(folder, lengthy + REMARK.replace("a.c", "b.c")).remarks();
    assertEquals(List.of("a.c", "b.c"), remarks.stream().map(Remark::file).toList());
    assertEquals(TextCache.MAX_TEXT_BYTES, remarks.get(0).text().length());
    assertTrue(remarks.get(0).text().endsWith("x..."));
  }

  @Test
  void deepNestsAreRead() {
    int depth = 3 * IntelReport.MAX_DEPTH;
    String level = "LOOP BEGIN at a.c(1,1)\nremark #15300: LOOP WAS VECTORIZED\n";
    Reading loops = Reading.of(folder, level.repeat(depth) + "LOOP END\n".repeat(depth));
    assertEquals(depth, loops.remarks().size());
    assertContains(loops.warnings(), "over 1,000 deep");
    assertContains(
        Reading.of(folder, "INLINE REPORT: (f) a.c(1,1)\n" + nest(1001, 2, "-> INLINE: (1,1) g"))
            .warnings(),
        "over 1,000 deep");
    assertContains(
        Reading.of(folder, "f:\n" + nest(202, 5, "      1, Loop unrolled 2 times")).warnings(),
        "nested 200 deep");
  }

  private static String nest(int depth, int columns, String line) {
    return IntStream.range(0, depth)
        .mapToObj(level -> " ".repeat(columns * level) + line + "\n")
        .collect(Collectors.joining());
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }
}
