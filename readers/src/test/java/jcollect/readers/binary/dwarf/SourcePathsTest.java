package jcollect.readers.binary.dwarf;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcePathsTest {
  @ParameterizedTest
  @CsvSource({"/gone/./b//../c.f90, /gone/c.f90", "/../a.c, /a.c", "./a/../../../b.c, ../../b.c"})
  void dotsAreRemoved(String path, String expected) {
    assertEquals(expected, new SourcePaths().normalise(path));
  }

  @Test
  void parentOfALinkIsThatOfItsTarget(@TempDir Path folder) throws IOException {
    Shell.output(folder, "mkdir -p scratch/build; ln -s scratch/build build");
    assertEquals(
        folder.toRealPath() + "/scratch/a.c",
        new SourcePaths().normalise(folder + "/build/../a.c"));
  }
}
