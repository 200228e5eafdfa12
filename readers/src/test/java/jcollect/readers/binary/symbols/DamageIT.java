package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bad file gives an IOException when opened, or else less information and a warning. */
class DamageIT {
  private static final int ROUNDS = Integer.getInteger("jcollect.damageRounds", 400);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g++ -O2 -gdwarf-4 -fopenmp -fPIC -shared $S/grid.cpp",
        "clang++ -O2 -gdwarf-5 -fopenmp -fPIC -shared $S/grid.cpp",
        "gfortran -O2 -g -gz -fopenmp $S/solver.f90"
      })
  void randomDamageNeverThrows(String build) throws IOException {
    Code.run(folder, build + " -o program");
    byte[] intact = Files.readAllBytes(folder.resolve("program"));
    List<Code.Place> places = Code.places(folder.resolve("program"), 23);
    Random random = new Random(1);
    int warned = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] bytes =
          Arrays.copyOf(
              intact, round % 10 == 0 ? 1 + random.nextInt(intact.length) : intact.length);
      for (int left = 1 << random.nextInt(8); left > 0; left--) {
        bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
      }
      try {
        Binary binary = Binary.of(bytes);
        Code.resolveAll(binary, places);
        warned += binary.warnings().isEmpty() ? 0 : 1;
      } catch (IOException refused) {
        assertTrue(refused.getMessage().startsWith("cannot read"));
      }
    }
    assertTrue(warned > ROUNDS / 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"info", "abbrev", "line", "str", "rnglists"})
  void damagedDwarfLeavesTheSymbols(String section) throws IOException {
    Code.run(
        folder,
        "gcc -O2 -gdwarf-5 $S/small.c -o program; echo rubbish > junk; objcopy --update-section"
            + " .debug_"
            + section
            + "=junk program");
    Binary binary = Binary.open(folder.resolve("program"));
    List<Resolution> all = Code.resolveAll(binary, Code.places(folder.resolve("program"), 1));
    assertTrue(Code.fullNames(all).containsAll(List.of("main", "work")));
    assertEquals(1, binary.warnings().size());
    assertTrue(binary.warnings().get(0).contains(".debug_" + section), binary.warnings()::toString);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 200_000})
  void truncationUnderUsIsCaughtAlsoInCompiledCode(int callsBefore) throws IOException {
    Path program = folder.resolve("program");
    Code.run(folder, "gcc -O2 -g -gz $S/small.c -o program");
    List<Code.Place> places = Code.places(program, 1);
    Binary binary = Binary.open(program);
    for (int i = 0; i < callsBefore; i++) {
      binary.resolve(places.get(i % places.size()).fileOffset());
    }
    try (RandomAccessFile file = new RandomAccessFile(program.toFile(), "rw")) {
      file.setLength(4096);
    }
    assertAbandoned(binary, places);
  }

  @Test
  void anotherProgramCopiedOverItLendsNoNames() throws IOException {
    Code.run(folder, "gcc -O2 -g $S/small.c -o program; gcc -O0 -g $S/small.c -o other");
    List<Code.Place> places = Code.places(folder.resolve("program"), 1);
    Binary binary = Binary.open(folder.resolve("program"));
    Code.run(folder, "cp other program");
    assertAbandoned(binary, places);
  }

  @ParameterizedTest
  @ValueSource(strings = {":", "touch x", "echo '#!/bin/sh' > x", "mkdir x", "mkfifo x"})
  void whatIsNoBinaryIsRefused(String make) {
    Code.run(folder, make);
    assertThrows(IOException.class, () -> Binary.open(folder.resolve("x")));
  }

  private static void assertAbandoned(Binary binary, List<Code.Place> places) {
    assertEquals(List.of(), Code.frames(Code.resolveAll(binary, places)));
    assertEquals(1, binary.warnings().size());
    assertTrue(binary.warnings().get(0).contains("truncated or overwritten"));
  }
}
