package jcollect.readers.imports;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.events.base.UserError;
import jcollect.events.text.TextLines;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other tools' files beyond the limits in docs/limits.md: each is refused, or the cut is told. */
class ReadingLimitsIT {
  private static final String LONG = "x".repeat(TextLines.MAX_LINE_BYTES + 1);

  @TempDir Path folder;

  private static String times(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
  }

  private static String fixture(String name) throws IOException {
    return Files.readString(Shell.ROOT.resolve("test-data/gpu/" + name + ".log"));
  }

  private Imported read(String text) throws IOException {
    return Imported.of(Files.writeString(folder.resolve("input"), text));
  }

  private Imported read(byte[] bytes) throws IOException {
    return Imported.of(Files.write(folder.resolve("input"), bytes));
  }

  private String refusal(String text) {
    return assertThrows(UserError.class, () -> read(text)).getMessage();
  }

  @Test
  void aLineOverOneMebibyte() throws IOException {
    assertContains(read(CallgrindTest.FILE.replace("other_", LONG)).said(), "Line 18", "1 MiB");
    assertContains(read(LONG + "\n" + PerfStatTest.PLAIN).said(), "Line 1 ", "1 MiB");
    assertContains(read(LONG + "\n" + fixture("nvprof")).said(), "Line 1 ", "1 MiB");
  }

  @Test
  void theEventsOfPerfData() {
    PerfFile file = new PerfFile();
    IntStream.range(0, 301).forEach(event -> file.event(4, event, PerfFile.BASIC));
    assertContains(
        assertThrows(UserError.class, () -> read(file.asFile())).getMessage(), "over 300 events");
  }

  @Test
  void theCountersAndTheHeaderOfPerfData() throws IOException {
    for (long bytes : new long[] {(32 << 20) + 8, (64 << 20) + 8}) {
      byte[] start = new PerfFile().event(0, 0, PerfFile.BASIC).asFile();
      ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).putLong(start.length - 8, bytes);
      Path path = Files.write(folder.resolve("ids"), start);
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
        file.setLength(2 * bytes);
      }
      assertContains(
          assertThrows(UserError.class, () -> Imported.of(path)).getMessage(),
          bytes < 64 << 20 ? "4194304 counters" : "64 MiB");
    }
  }

  @Test
  void theCountersOfPerfStatRecord() throws IOException {
    PerfFile file = new PerfFile().event(0, 0, PerfFile.BASIC);
    ByteBuffer record =
        ByteBuffer.wrap(file.bytes(76, (short) 0, (short) 48, 1L, 0, 0, 1L, 1L, 1L));
    for (int cpu = 0; cpu < (1 << 20) + 2; cpu++) {
      file.records.writeBytes(record.putInt(16, cpu).array());
    }
    Imported read = read(file.asFile());
    assertTrue(read.profile().isPartial());
    assertContains(read.said(), "over 1048576 counters");
  }

  @Test
  void theCountersThatSamplesRead() throws IOException {
    PerfFile file = new PerfFile().event(0, 0, PerfFile.BASIC | 16, 2); // Inherited, and read.
    ByteBuffer group = ByteBuffer.allocate(4000 * 16).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, 4000).forEach(member -> group.putLong(0).putLong(member + 1));
    for (int tid = 1; tid <= 1050; tid++) {
      file.record(9, PerfFile.USER, 1L, 1L, 7, tid, (long) tid, 1L, 4000L, group.array());
    }
    byte[] pipe = file.asPipe();
    ByteBuffer ids = ByteBuffer.allocate(3999 * 8).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.rangeClosed(2, 4000).forEach(ids::putLong);
    // The event's record follows the pipe's 16 bytes. It gets a group's format, and all the IDs.
    int end = 16 + 8 + 112 + 8;
    ByteBuffer.wrap(pipe)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putShort(16 + 6, (short) (end - 16 + ids.capacity()))
        .putLong(16 + 8 + 32, 4 | 8);
    Imported read =
        read(
            file.bytes(
                Arrays.copyOf(pipe, end), ids.array(), Arrays.copyOfRange(pipe, end, pipe.length)));
    assertContains(read.said(), "reads over 4194304 counters");
  }

  @Test
  void theDataObjectsOfPerfData() throws IOException {
    PerfFile file = new PerfFile().event(0, 0, PerfFile.BASIC | 8);
    for (long i = 1; i <= 100_001; i++) {
      file.map(PerfFile.USER | 1 << 13, i, i << 16, 0x1000, 0, "/data" + i)
          .record(9, PerfFile.USER, 1L, 1L, PerfFile.PID, PerfFile.PID, i, i << 16, 1L);
    }
    assertContains(read(file.asFile()).said(), "100,000 data objects");
  }

  @Test
  void theSymbolsOfGeneratedCode() throws IOException {
    Files.writeString(
        folder.resolve("perf-7.map"), times(2_000_001, i -> Integer.toHexString(i + 1) + " 1 f\n"));
    PerfFile file =
        new PerfFile()
            .event(0, 0, PerfFile.BASIC)
            .map(PerfFile.USER, 1, 0x5000, 0x1000, 0, "//anon")
            .sample(1, PerfFile.USER, 2, 0x5000, 1);
    String said = read(file.asFile()).said();
    assertContains(said, "2 million symbols");
    assertEquals(said.indexOf("2 million"), said.lastIndexOf("2 million"), said);
  }

  @Test
  void theLinesOfOneIntervalOfPerfStat() {
    assertContains(
        refusal(times((1 << 20) + 1, i -> "CPU" + i + ",<not counted>,,cs,0,0.00\n")),
        "1048576 lines");
  }

  @Test
  void theSizeOfCallgrindsFile() {
    String events = "# callgrind format\nevents:" + times(256, i -> " E" + i) + "\nfn=f\n";
    assertContains(refusal(events + times(150_000, i -> i + " 1\n")), "305 MiB");
  }

  @Test
  void theRowsOfCallgrindsPaths() throws IOException {
    String callers = times(2000, i -> "fn=f" + i + "\ncfn=leaf\ncalls=1 1\n1 1100\n");
    Imported read =
        read(
            "# callgrind format\nevents: Ir\n"
                + callers
                + "fn=leaf\n"
                + times(1100, i -> i + 1 + " 2000\n"));
    assertEquals(2_200_000, read.weight("Ir"));
    assertContains(read.said(), "the later ones count as truncated");
  }

  @Test
  void theRowsOfAGpusLog() {
    assertContains(
        refusal("==1== CPU profiling result (bottom up):\n" + "0.0% f\n".repeat(1_000_001)),
        "1,000,000 different rows");
  }

  @Test
  void theDepthOfAProfilersCallTree() throws IOException {
    String tree = times(1002, i -> "100.0%  1.0s  " + "| ".repeat(i) + "f" + i + "\n");
    assertContains(
        read("==1== CPU profiling result (top down):\n" + tree).said(), "over 1,000 deep");
  }

  @Test
  void theMessagesAboutALog() throws IOException {
    assertContains(
        read(fixture("nvprof") + times(30, i -> "==41== Warning: " + i + "\n")).said(),
        "Further messages");
  }

  @Test
  void aTraceBeyondTheTimelineIsStillCountedOnce() throws IOException {
    String trace = fixture("nvprof-trace-csv");
    String kernel = trace.lines().filter(line -> line.contains("scale")).findFirst().orElseThrow();
    String summary =
        """
        "Type","Time(%)","Time","Calls","Avg","Min","Max","Name"
        ,%,us,,us,us,us,
        "GPU activities",100.0,80.0,2,40.0,30.0,50.0,"scale(float*, int)"
        """;
    Imported read =
        read(trace + (kernel + "\n").repeat(100_000) + trace.replace("==41==", "==42==") + summary);
    assertEquals(100_004, read.weight("LAUNCHES"));
    assertContains(read.said(), "only the first 100,000");
  }
}
