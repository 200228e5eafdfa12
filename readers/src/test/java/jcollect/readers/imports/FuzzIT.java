package jcollect.readers.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import jcollect.events.base.UserError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged input ends in a profile or a {@link UserError}. -Dfuzz.rounds=N runs longer. */
class FuzzIT {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 150);

  @TempDir Path folder;

  @Test
  void recordingsOfOurOwn() throws IOException {
    PerfFile file =
        new PerfFile()
            .event(0, 0, PerfFile.BASIC | (1 << 5))
            .event(0, 3, PerfFile.BASIC | (1 << 14))
            .cpuid("GenuineIntel,6,85,4");
    file.map(PerfFile.USER, 1, 0x1000, 0x1000, 0, "/no/a")
        .sample(1, PerfFile.USER, 2, 0x1000, 5, 2L, -512L, 0x1000L)
        .record(68, 0)
        .sample(2, PerfFile.KERNEL, 3, -9, 5, 77L);
    fuzz(file.asFile());
    fuzz(file.asPipe());
  }

  @Test
  void texts() throws IOException {
    fuzz(PerfStatTest.PLAIN.getBytes(UTF_8));
    fuzz(
        "0.100000000,CPU0,1.50,msec,task-clock,1500000,100.00,,\n0.100000000,CPU0,7,,cpu_core/cycles/,15,50.00,,\n"
            .getBytes(UTF_8));
    fuzz(
        "{\"counter-value\" : \"7.000000\", \"unit\" : \"\", \"event\" : \"cycles\", \"pcnt-running\" : 50.00}\n"
            .getBytes(UTF_8));
    fuzz(CallgrindTest.FILE.getBytes(UTF_8));
    fuzz(gzip(CallgrindTest.FILE.getBytes(UTF_8), 1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "aarch64-zstd-pipe",
        "coffeelake-lbr-callstack",
        "simpleperf-group-read",
        "raptorlake-hybrid",
        "skx-pipe-group",
        "new-perf-plain"
      })
  void realRecordings(String name) throws IOException {
    fuzz(Files.readAllBytes(Imported.shared("perf-data/" + name + ".data")));
  }

  @Test
  void aGzipBombIsRefusedAndACutStreamIsPartial() throws IOException {
    Path bomb =
        Files.write(
            folder.resolve("bomb"), gzip(("PERFILE2" + "\0".repeat(1 << 22)).getBytes(UTF_8), 100));
    assertContains(
        assertThrows(UserError.class, () -> Imported.of(bomb)).getMessage(), "times its size");
    byte[] packed = gzip(PerfStatTest.PLAIN.getBytes(UTF_8), 1);
    assertTrue(
        Imported.of(Files.write(folder.resolve("cut"), Arrays.copyOf(packed, packed.length - 6)))
            .profile()
            .isPartial());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a|gmon|gprof PROGRAM",
        "pgprof.out|anything|pgcollect's options",
        "a|PROF NODALL 0 a.out 1 2|PGI's pgprof.out",
        "a|NVIDIA Tegra Profiler Report 2024|nsys stats",
        "a|# Samples: 3K of event|name the perf.data"
      })
  void formatsKnownBySightAreNamed(String name, String start, String said) throws IOException {
    Path file = Files.writeString(folder.resolve(name), start);
    assertContains(assertThrows(UserError.class, () -> Imported.of(file)).getMessage(), said);
  }

  private static byte[] gzip(byte[] bytes, int copies) throws IOException {
    ByteArrayOutputStream one = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(one)) {
      out.write(bytes);
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Collections.nCopies(copies, one.toByteArray()).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private void fuzz(byte[] original) throws IOException {
    int read = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      byte[] bytes =
          Arrays.copyOf(
              original, seed % 5 == 4 ? random.nextInt(original.length) + 1 : original.length);
      for (int left = seed == 0 ? 0 : 1 + random.nextInt(4); left > 0; left--) {
        int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(bytes.length, 600));
        switch (random.nextInt(4)) {
          case 0 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
          case 1 -> bytes[at] = bytes[random.nextInt(bytes.length)];
          default ->
              Arrays.fill(
                  bytes,
                  at,
                  Math.min(bytes.length, at + 1 + random.nextInt(24)),
                  (byte) "\0\3779\177".charAt(random.nextInt(4)));
        }
      }
      try {
        Imported imported = Imported.of(Files.write(folder.resolve("input"), bytes));
        assertTrue(imported.stacks().values().stream().allMatch(weight -> weight >= 0));
        read++;
      } catch (UserError refused) {
        assertFalse(
            refused.problem().contains("damaged at byte"),
            "the importer wrote a bad profile, at seed " + seed);
      } catch (RuntimeException bug) {
        throw new AssertionError("seed " + seed, bug);
      }
    }
    assertTrue(read > 0);
  }
}
