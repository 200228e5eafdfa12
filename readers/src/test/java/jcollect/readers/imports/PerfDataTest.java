package jcollect.readers.imports;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.readers.imports.foreign.ImportOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recordings built from bytes, for what no machine of ours can record. */
class PerfDataTest {
  private static final long CHAIN = 1 << 5;
  private static final long KERNEL_TEXT = 0xffff_ffff_9100_0000L;

  @TempDir Path folder;

  private Imported read(byte[] bytes) throws IOException {
    return Imported.of(Files.write(folder.resolve("perf.data"), bytes));
  }

  private static PerfFile cycles(ByteOrder order) {
    return new PerfFile(order)
        .event(0, 0, PerfFile.BASIC)
        .map(PerfFile.USER, 1, 0x1000, 0x1000, 0, "/no/first");
  }

  private String saidOfASecondThread(long flags) throws IOException {
    int pid = PerfFile.PID;
    return read(new PerfFile()
            .event(0, 0, PerfFile.BASIC, flags)
            .record(7, 0, pid, pid, pid + 1, pid, 5L, pid, pid, 5L, 1L)
            .sample(1, PerfFile.USER, 10, 0x1010, 7)
            .asFile())
        .said();
  }

  @Test
  void whatPerfsOptionsLeaveOutIsSaid() throws IOException {
    long inherit = 1 << 1;
    long writeBackward = 1 << 27;
    assertContains(saidOfASecondThread(0), "without samples: 1", "does not follow");
    assertLacks(saidOfASecondThread(inherit), "does not follow", "--overwrite", "no times");
    assertContains(saidOfASecondThread(inherit | writeBackward), "only the latest samples");
    assertContains(
        read(new PerfFile().event(0, 0, 1).record(9, 2, 9L).asFile()).said(), "no times");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filesAndPipesOfBothByteOrdersAreReadInOrderOfTime(boolean big) throws IOException {
    PerfFile file = cycles(big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    file.sample(1, PerfFile.USER, 30, 0x1010, 500)
        .sample(1, PerfFile.USER, 10, 0x1010, 7)
        .record(68, 0);
    file.map(PerfFile.USER, 20, 0x1000, 0x1000, 0, "/no/second")
        .record(40, 0, 1L)
        .record(99, 0, 2L);
    for (byte[] form : List.of(file.asFile(), file.asPipe())) {
      Imported read = read(form);
      assertEquals(Map.of("/no/first", 7L, "/no/second", 500L), read.stacks());
      assertEquals(507, read.weight("cycles"));
      assertFalse(read.profile().isPartial());
      assertContains(
          read.said(),
          "newer perf were skipped, of type 40 and 99",
          "binaries are missing",
          "/no/second");
      assertEquals(Optional.empty(), read.profile().ending());
      assertEquals("", read.profile().run().host().name());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GenuineIntel,6,85,4|LLC_MISSES",
        "GenuineIntel-6-55-4|LLC_MISSES",
        "AuthenticAMD,25,1,1|L2_MISSES",
        "AuthenticAMD,21,2,0|''",
        "0x00000000413fd0c1|L1D_MISSES",
        "''|''"
      })
  void genericMissesMeanWhatTheProcessorCounts(String cpuid, String meaning) throws IOException {
    PerfFile file =
        new PerfFile().event(0, 3, PerfFile.BASIC).event(0, 2, PerfFile.BASIC).cpuid(cpuid);
    file.feature(6, 8, cpuid.startsWith("0x") ? "aarch64" : "x86_64")
        .sample(1, PerfFile.USER, 1, 1, 1);
    Imported read = read(file.asFile());
    assertEquals(meaning, read.meaning("cache-misses"));
    assertEquals(
        meaning.isEmpty(),
        read.profile().metrics().stream()
            .anyMatch(metric -> metric.name().equals("CACHE_MISS_RATE")));
  }

  @Test
  void kindsOfCoreAreAddedUpAndAnEventOfOneKindFeedsNoRatio() throws IOException {
    PerfFile file =
        new PerfFile()
            .event(0, 4L << 32, PerfFile.BASIC)
            .event(0, 10L << 32, PerfFile.BASIC)
            .event(0, (4L << 32) + 1, PerfFile.BASIC);
    file.cpuid("GenuineIntel,6,186,2")
        .sample(1, PerfFile.USER, 1, 1, 100)
        .sample(2, PerfFile.USER, 2, 1, 11)
        .sample(3, PerfFile.USER, 3, 1, 50);
    Imported read = read(file.asFile());
    assertEquals(111, read.weight("cycles"));
    assertEquals("CPU_CLK_UNHALTED", read.meaning("cycles"));
    assertEquals("", read.meaning("instructions"));
  }

  @Test
  void kernelAndGeneratedCodeHaveNamesAndCallers() throws IOException {
    // The list is of another boot, at which the kernel lay elsewhere.
    Path list =
        Files.writeString(
            folder.resolve("kallsyms"),
"""
ffffffff81000000 T _text
ffffffff81000100 T entry
ffffffff81000200 t clear_page\s
ffffffff81000300 T other
""");
    Files.writeString(
        folder.resolve("perf-7.map"),
        "5000 100 stale\n5000 80 Solver.step(int)\n0x5080 0x80 Solver.run\n");
    PerfFile file = new PerfFile().event(0, 0, PerfFile.BASIC | CHAIN);
    file.map(PerfFile.KERNEL, 0, KERNEL_TEXT, 1 << 24, KERNEL_TEXT, "[kernel.kallsyms]_text")
        .map(PerfFile.USER, 1, 0x5000, 0x1000, 0, "//anon");
    file.sample(
        1,
        PerfFile.KERNEL,
        2,
        KERNEL_TEXT + 0x210,
        5,
        6L,
        -128L,
        KERNEL_TEXT + 0x210,
        KERNEL_TEXT + 0x200,
        -512L,
        0x5000L,
        0x5100L);
    file.sample(1, PerfFile.USER, 3, 0x5010, 9, 3L, -512L, 0x5010L, 0xdeadL);
    Path data = Files.write(folder.resolve("perf.data"), file.asFile());
    try (ProfileSource source =
            new ProfileSource(
                data.toString(),
                new ImportOptions(
                    "", "", list.toString(), true, true, true, new Environment(List.of())));
        OutputStream out = Files.newOutputStream(folder.resolve("saved"))) {
      source.save(out, List.of(), List.of());
    }
    assertEquals(
        Map.of("Solver.run>Solver.step(int)>entry>clear_page", 5L, "...>Solver.step(int)", 9L),
        Imported.of(folder.resolve("saved")).stacks());
    assertContains(Imported.of(data).said(), "-kallsyms");
  }

  @Test
  void latenciesAndDataSourcesAreKept() throws IOException {
    PerfFile file = new PerfFile().event(4, 0x1cd, PerfFile.BASIC | (1 << 24) | (1 << 15));
    file.sample(1, PerfFile.USER, 1, 1, 10, (9L << 32) | 300, 2L | (0x82 << 5))
        .sample(1, PerfFile.USER, 2, 1, 30, 20L, 2L | (0x22 << 5));
    Imported read = read(file.asFile());
    assertEquals(10 * 300 + 30 * 20, read.weight("LATENCY"));
    assertContains(read.said(), "L2 75%, memory 25%");
  }

  @Test
  void lossesAndThrottlingAreTold() throws IOException {
    PerfFile file = cycles(ByteOrder.LITTLE_ENDIAN).sample(1, PerfFile.USER, 2, 0x1000, 1);
    file.record(2, 0, 1L, 3L, 7, 7, 3L, 1L)
        .record(13, 0, 3L, 0, 0, 0L, 1L)
        .record(5, 0, 5L, 1L, 1L, 7, 7, 5L, 1L);
    assertContains(
        read(file.asFile()).said(),
        "lost 3 samples or other records (75.0%)",
        "throttled cycles once");
  }

  @Test
  void theHardwaresLossesAddToTheRingsAndAFilterLosesNothing() throws IOException {
    PerfFile file = cycles(ByteOrder.LITTLE_ENDIAN).sample(1, PerfFile.USER, 2, 0x1000, 1);
    file.record(2, 0, 1L, 3L, 7, 7, 3L, 1L)
        .record(13, 0, 2L, 0, 0, 4_000L, 1L) // The kernel's, in the idle task.
        .record(13, 0, 5L, 0, 0, 0L, 1L) // perf's count includes two after the last LOST.
        .record(13, 1 << 15, 12L, 0, 0, 0L, 1L);
    assertContains(
        read(file.asFile()).said(),
        "lost 5 samples or other records (25.0%)",
        "processor dropped 2 samples (10.0%)",
        "--filter left out 12 samples (60.0%)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deferredUserFramesCompleteTheirSamplesStacks(boolean big) throws IOException {
    long deferred = -640;
    PerfFile file =
        new PerfFile(big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
            .event(0, 0, PerfFile.BASIC | CHAIN)
            .map(PerfFile.USER, 1, 0x1000, 0x1000, 0, "/main")
            .map(PerfFile.USER, 1, 0x2000, 0x1000, 0, "/libc");
    // From another processor's ring, so ahead of its samples in the file; and a second copy.
    file.record(22, PerfFile.USER, 77L, 2L, 0x2010L, 0x1010L, 7, 7, 12L, 1L)
        .record(22, PerfFile.USER, 77L, 2L, 0x2010L, 0x1010L, 7, 7, 12L, 1L);
    for (long time : new long[] {10, 11, 13}) {
      file.sample(1, PerfFile.KERNEL, time, KERNEL_TEXT, 1, 4L, -128L, KERNEL_TEXT, deferred, 77L);
    }
    file.sample(1, PerfFile.USER, 20, 0x2020, 10, 2L, deferred, 78L) // Its frames were lost.
        .sample(1, PerfFile.USER, 30, 0x2020, 100, 2L, deferred, 79L)
        .record(22, PerfFile.USER, 79L, 2L, 0x2020L, 0x1010L, 7, 7, 31L, 1L)
        .sample(1, PerfFile.USER, 40, 0x1020, 1000, 2L, deferred, 80L); // The recording ends.
    Imported read = read(file.asFile());
    assertEquals(
        Map.of(
            "/main>/libc>[kernel]", 3L, "...>/libc", 10L, "/main>/libc", 100L, "...>/main", 1000L),
        read.stacks());
    assertContains(read.said(), "deferred callers of 2 samples (33.3%)");
    assertLacks(read.said(), "newer perf");
  }

  @Test
  void aKilledWritersFileIsPartial() throws IOException {
    byte[] bytes =
        cycles(ByteOrder.LITTLE_ENDIAN)
            .sample(1, PerfFile.USER, 2, 0x1000, 40)
            .sample(1, PerfFile.USER, 3, 0x1000, 2)
            .asFile();
    Arrays.fill(bytes, 48, 56, (byte) 0);
    Imported read = read(Arrays.copyOf(bytes, bytes.length - 5));
    assertEquals(40, read.weight("cycles"));
    assertTrue(read.profile().isPartial());
    assertContains(read.said(), "perf was killed");
  }

  @Test
  void truncationAtAnyByteIsAnErrorOrPartial() throws IOException {
    byte[] bytes =
        cycles(ByteOrder.LITTLE_ENDIAN)
            .cpuid("GenuineIntel,6,85,4")
            .sample(1, PerfFile.USER, 2, 0x1000, 40)
            .asFile();
    for (int length = 0; length < bytes.length; length++) {
      try {
        assertTrue(read(Arrays.copyOf(bytes, length)).profile().isPartial(), "cut at " + length);
      } catch (UserError refused) {
        assertContains(refused.getMessage(), "perf.data");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {81, 83})
  void zstdRecordsMaySplitTheRecordsWithin(int type) throws IOException {
    PerfFile inner = new PerfFile();
    for (int i = 0; i < 50_000; i++) {
      inner.sample(1, PerfFile.USER, i, 0x1000 + i % 97, 3);
    }
    assertEquals(
        150_000, read(packed(type, Zstd.compress(inner.records.toByteArray()))).weight("cycles"));
  }

  @Test
  void aZstdBombIsRefused() {
    PerfFile inner = new PerfFile();
    for (int i = 0; i < 100; i++) {
      inner.record(70, 0, (Object) new byte[65_000]);
    }
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    Collections.nCopies(2000, Zstd.compress(inner.records.toByteArray()))
        .forEach(frames::writeBytes);
    assertContains(
        assertThrows(UserError.class, () -> read(packed(81, frames.toByteArray()))).getMessage(),
        "times its size");
  }

  @Test
  void hugeCountsAreRefusedOrEndTheReading() throws IOException {
    PerfFile overflowing =
        cycles(ByteOrder.LITTLE_ENDIAN)
            .sample(1, PerfFile.USER, 2, 0x1000, Long.MAX_VALUE)
            .sample(1, PerfFile.USER, 3, 0x1000, 1);
    assertContains(
        assertThrows(UserError.class, () -> read(overflowing.asFile())).getMessage(), "63 bits");
    PerfFile endless =
        new PerfFile()
            .event(0, 0, PerfFile.BASIC | CHAIN)
            .sample(1, PerfFile.USER, 1, 1, 4, 0L)
            .sample(1, PerfFile.USER, 2, 1, 1, 1L << 61);
    Imported read = read(endless.feature(11, Integer.MAX_VALUE, Integer.MAX_VALUE).asFile());
    assertEquals(4, read.weight("cycles"));
    assertContains(read.said(), "run past its end", "What follows the samples is damaged");
  }

  private static byte[] packed(int type, byte[] stream) {
    PerfFile file = cycles(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at < stream.length; at += 1001) {
      byte[] piece = Arrays.copyOfRange(stream, at, Math.min(stream.length, at + 1001));
      file.record(
          type,
          0,
          (Object)
              (type == 81
                  ? piece
                  : file.bytes((long) piece.length, piece, new byte[-piece.length & 7])));
    }
    return file.asPipe();
  }
}
