package jcollect.readers.imports;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.events.base.UserError;
import jcollect.events.profile.Context;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Profiles that perf and callgrind spread over several files. */
class FileSetTest {
  private static final Path SEEDS = Shell.ROOT.resolve("test-data/fuzz");
  private static final int HEADER_DIR_FORMAT = 24;

  @TempDir Path folder;

  private Path copy(String seed) throws IOException {
    try (Stream<Path> files = Files.list(SEEDS.resolve(seed))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    return folder;
  }

  private Path threadFile(String ending) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().matches(".*\\.\\d+" + ending))
          .findFirst()
          .orElseThrow();
    }
  }

  @Test
  void callgrindsThreadsAddUpToTheirOwnSummaries() throws IOException {
    copy("callgrind-threads");
    long sum = 0;
    for (int thread = 1; thread <= 4; thread++) {
      sum += Imported.of(threadFile("-0" + thread)).weight("Ir");
    }
    assertContains(Imported.of(threadFile("-02")).said(), "Name " + threadFile("") + " to add up");
    for (Path name : List.of(folder, threadFile(""))) {
      Imported all = Imported.of(name);
      assertEquals(sum, all.weight("Ir"));
      assertEquals(
          List.of(0, 1, 2, 3), all.profile().contexts().stream().map(Context::thread).toList());
      assertFalse(all.profile().isPartial());
    }
  }

  @Test
  void aThreadThatIsMissingOrDamagedIsSaid() throws IOException {
    copy("callgrind-threads");
    Files.delete(threadFile("-02"));
    assertContains(Imported.of(folder).said(), "numbered up to 4, but only 3");
    Files.writeString(threadFile("-04"), "events: Ir\nnonsense\n");
    assertContains(Imported.of(folder).said(), "A thread is left out");
    assertTrue(Imported.of(folder).profile().isPartial());
    Files.copy(threadFile("-01"), folder.resolve("callgrind.out.7-01"));
    assertContains(
        assertThrows(UserError.class, () -> Imported.of(folder)).getMessage(), "2 processes");
  }

  /** The counts are those of perf report. */
  @ParameterizedTest
  @CsvSource({"perf-threads,54", "perf-threads-zstd,54"})
  void perfsFolderHasAllItsSamples(String seed, long samples) {
    for (String name : List.of(seed, seed + "/data")) {
      assertEquals(samples, Imported.of(SEEDS.resolve(name)).samples("cpu-clock:u"));
    }
  }

  /** More than one round of reading, and the mapping that counts stands in the last file. */
  @Test
  void aSampleMeetsTheMappingOfItsTimeInAnotherFile() throws IOException {
    int each = 100_000;
    Files.write(
        folder.resolve("data"),
        new PerfFile()
            .event(0, 0, PerfFile.BASIC)
            .feature(HEADER_DIR_FORMAT, 1L)
            .map(PerfFile.USER, 1, 0x1000, 0x1000, 0, "/no/first")
            .asFile());
    for (int file = 0; file < 2; file++) {
      PerfFile ring = new PerfFile();
      for (int i = 0; i < each; i++) {
        if (file == 1 && i == each * 3 / 4) {
          ring.map(PerfFile.USER, 9 + 10L * i, 0x1000, 0x1000, 0, "/no/second");
        }
        ring.sample(1, PerfFile.USER, 10 + 10L * i, 0x1010, 1);
      }
      Files.write(folder.resolve("data." + file), ring.records.toByteArray());
    }
    assertEquals(
        Map.of("/no/first", 150_000L, "/no/second", 50_000L), Imported.of(folder).stacks());
  }

  @Test
  void aCutOrMissingRingIsPartial() throws IOException {
    Path ring = copy("perf-threads").resolve("data.1");
    Files.write(ring, Arrays.copyOf(Files.readAllBytes(ring), 2001));
    assertContains(Imported.of(folder).said(), "data.1 cannot be read beyond byte");
    Files.delete(folder.resolve("data.0"));
    assertContains(Imported.of(folder).said(), "lacks data.0");
    Files.delete(ring);
    assertContains(
        assertThrows(UserError.class, () -> Imported.of(folder)).getMessage(),
        "copy the whole folder");
  }
}
