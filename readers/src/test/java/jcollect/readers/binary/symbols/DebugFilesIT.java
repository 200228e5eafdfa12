package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;
import jcollect.readers.binary.elf.ElfFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However debug information is packed or moved, it says what it said in the binary. */
class DebugFilesIT {
  private static final String BUILD = "gcc -O2 -g $S/small.c -o program ";
  private static final String SEPARATE =
      """

      objcopy --only-keep-debug program program.debug
      objcopy --strip-all --add-gnu-debuglink=program.debug program
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "objcopy --compress-debug-sections=zlib program",
        "objcopy --compress-debug-sections=zlib-gnu program",
        "objcopy --compress-debug-sections=zstd program",
        SEPARATE,
        SEPARATE + "mkdir .debug; mv program.debug .debug",
        SEPARATE + "mkdir -p root/$(pwd -P); mv program.debug root/$(pwd -P)",
        SEPARATE + "mkdir -p root/.build-id/ab; mv program.debug root/.build-id/ab/cdef0123.debug",
        SEPARATE + "mkdir real; mv program program.debug real; ln -s real/program ."
      })
  void repackingChangesNothing(String repack) throws IOException {
    assertUnchanged(BUILD + "-Wl,--build-id=0xabcdef0123", repack);
    assertEquals("abcdef0123", open().buildId());
  }

  @Test
  void sectionTooLargeForMemoryIsExpandedToAFile() throws IOException {
    assertUnchanged(
        BUILD,
        """
        objcopy --dump-section .debug_str=strings program
        seq 4500000 >> strings
        objcopy --update-section .debug_str=strings program
        objcopy --compress-debug-sections=zstd program
        """);
  }

  @Test
  void debugLinkIsCheckedByCrcWithoutABuildId() throws IOException {
    assertUnchanged(BUILD + "-Wl,--build-id=none", SEPARATE);
    Code.run(folder, "echo >> program.debug");
    assertNoLines("has the CRC of another build");
  }

  @Test
  void anotherBuildsDebugFileIsRefused() throws IOException {
    Code.run(
        folder,
        BUILD
            + "-Wl,--build-id"
            + SEPARATE
            + "gcc -O1 -g -Wl,--build-id $S/small.c -o program.debug");
    assertNoLines("has the build ID of another build");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--dwarf-5"})
  void dwzsSharedFileIsFollowed(String option) throws IOException {
    assertUnchanged(
        "g++ -O2 -g -fopenmp -fPIC -shared $S/grid.cpp -o program",
        "cp program twin; dwz " + option + " -m common.debug program twin" + SEPARATE);
    Code.run(folder, "rm common.debug");
    Binary binary = open();
    assertTrue(Code.fullNames(all(binary)).contains("main"));
    assertWarns(binary, "common.debug, which is missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -gdwarf-5", "gcc -gdwarf-4", "clang -gdwarf-5"})
  void splitUnitsAreReadAndTheirLossLeavesLines(String compiler) throws IOException {
    String compile = compiler + " -O2 -c $S/small.c ";
    String link = "; gcc small.o -o program";
    assertUnchanged(compile + link, compile + "-gsplit-dwarf" + link);
    Code.run(folder, "rm small.dwo");
    Binary binary = open();
    assertEquals(
        Set.of("private_ | private_ | "),
        Code.routinesAt(all(binary), Code.FIXTURES.resolve("small.c"), "PRIVATE"));
    assertWarns(binary, "small.dwo is missing");
  }

  @Test
  void miniDebugInfoNamesAStrippedBinary() throws IOException {
    assertUnchanged(
        BUILD + "-g0",
        """
        objcopy --only-keep-debug program mini
        xz mini
        objcopy --strip-all --add-section .gnu_debugdata=mini.xz program
        """);
  }

  @Test
  void pathsNeedNotBeUtf8() throws IOException {
    Code.run(
        folder,
        "mkdir $'\\xe9' ; cd $'\\xe9'; cp $S/small.c .; mkdir sub; gcc -g sub/.././small.c -o"
            + " program"
            + SEPARATE
            + "cp program ..");
    String odd = folder.toRealPath() + "/" + OsText.decode(new byte[] {(byte) 0xe9});
    List<Frame> frames = Code.frames(all(Binary.open(OsText.path(odd + "/program"))));
    assertTrue(frames.stream().anyMatch(frame -> frame.file().equals(odd + "/small.c")));
  }

  @Test
  void droppedUnitsAreReadAgain() throws IOException {
    Path libc = Path.of(Code.run(folder, "realpath $(gcc -print-file-name=libc.so.6)").strip());
    List<Code.Place> places = Code.places(libc, 997);
    List<Resolution> expected = Code.resolveAll(Binary.open(libc), places);
    Binary forgetful = new Binary(ElfFile.open(libc), "/usr/lib/debug", 0);
    assertEquals(expected, Code.resolveAll(forgetful, places));
    assertEquals(expected, Code.resolveAll(forgetful, places));
  }

  private void assertUnchanged(String build, String repack) throws IOException {
    Code.run(folder, build);
    List<Resolution> before = all(open());
    assertTrue(Code.fullNames(before).contains("main"));
    Code.run(folder, repack);
    Binary binary = open();
    List<Resolution> after = all(binary);
    assertEquals(List.of(), binary.warnings());
    for (int i = 0; i < before.size(); i++) {
      // The compiler records this option among its own.
      assertEquals(before.get(i).toString(), after.get(i).toString().replace(" -gsplit-dwarf", ""));
    }
  }

  private void assertNoLines(String warning) throws IOException {
    Binary binary = open();
    assertTrue(Code.frames(all(binary)).stream().allMatch(frame -> frame.line() == 0));
    assertWarns(binary, warning);
  }

  private static void assertWarns(Binary binary, String words) {
    assertEquals(1, binary.warnings().size(), binary.warnings()::toString);
    assertTrue(binary.warnings().get(0).contains(words), binary.warnings()::toString);
  }

  private Binary open() throws IOException {
    return new Binary(ElfFile.open(folder.resolve("program")), folder + "/root", 1 << 20);
  }

  private List<Resolution> all(Binary binary) {
    return Code.resolveAll(binary, Code.places(folder.resolve("program"), 1));
  }
}
