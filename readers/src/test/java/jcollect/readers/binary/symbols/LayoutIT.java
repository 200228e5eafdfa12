package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import jcollect.events.profile.Frame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What linkers, strip and the kernel do to a binary. */
class LayoutIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc",
        "gcc -Wl,-z,now",
        "gcc -fcf-protection -Wl,-z,ibtplt",
        "gcc -fuse-ld=gold",
        "gcc -fuse-ld=lld",
        "aarch64-linux-gnu-gcc",
        "aarch64-linux-gnu-gcc -no-pie -Wl,-z,force-bti,-z,pac-plt"
      })
  void stubsHaveTheNamesThatObjdumpGives(String compiler) throws IOException {
    String objdump = compiler.startsWith("aarch64") ? "aarch64-linux-gnu-objdump" : "objdump";
    String listing =
        Code.run(folder, compiler + " -O2 $W/stride.c -s -o program; " + objdump + " -dF program");
    Binary binary = Binary.open(folder.resolve("program"));
    Matcher stub = Pattern.compile("<(\\w+@plt)> \\(File Offset: 0x(\\w+)\\):").matcher(listing);
    int count = 0;
    for (; stub.find(); count++) {
      for (int within = 0; within < 8; within++) {
        Resolution found = binary.resolve(Long.parseLong(stub.group(2), 16) + within);
        assertEquals(List.of(Frame.named(stub.group(1), stub.group(1))), found.frames());
      }
    }
    assertTrue(count > 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -gdwarf-5",
        "gcc -gdwarf-4 -Wl,-z,noseparate-code",
        "gcc -gdwarf-5 -fuse-ld=gold",
        "gcc -gdwarf-4 -fuse-ld=gold",
        "clang -gdwarf-5 -fuse-ld=lld",
        "clang -gdwarf-4 -fuse-ld=gold"
      })
  void discardedCodeCoversNothing(String compiler) throws IOException {
    Code.run(folder, compiler + " -O2 -ffunction-sections -Wl,--gc-sections $S/small.c -o program");
    List<Resolution> all = Code.resolveAll(folder.resolve("program"));
    assertFalse(Code.fullNames(all).contains("unused"));
    assertEquals(
        Set.of("twice | twice | small.c"),
        Code.routinesAt(all, Code.FIXTURES.resolve("small.c"), "TWICE"));
    for (Resolution resolution : all) {
      if (resolution.symbol().equals("_start")) {
        assertEquals(List.of(Frame.named("_start", "_start")), resolution.frames());
      }
    }
  }

  @Test
  void strippedRoutineIsNotTakenForItsNeighbour() throws IOException {
    Code.run(folder, "gcc -O0 -fPIC -shared $S/small.c -o program; strip program -o stripped");
    List<Resolution> full = Code.resolveAll(folder.resolve("program"));
    List<Resolution> stripped = Code.resolveAll(folder.resolve("stripped"));
    assertTrue(Code.fullNames(full).contains("private_"));
    for (int i = 0; i < full.size(); i++) {
      if (full.get(i).symbol().equals("private_")) {
        assertEquals(List.of(), stripped.get(i).frames());
      } else if (full.get(i).symbol().equals("work")) {
        assertEquals(full.get(i), stripped.get(i));
      }
    }
  }

  @Test
  void deletedBinaryStillResolves() throws IOException {
    Path program = folder.resolve("program");
    Code.run(folder, "gcc -O2 -g $S/small.c -o program");
    List<Code.Place> places = Code.places(program, 1);
    List<Resolution> expected = Code.resolveAll(program);
    Binary binary = Binary.open(program);
    Files.delete(program);
    assertEquals(expected, Code.resolveAll(binary, places));
    assertEquals(new Resolution(-1, "", List.of()), binary.resolve(-5));
  }

  @Test
  void sectionHeadersBeyondTwoGibibytesAreFound() throws IOException {
    Path program = folder.resolve("program");
    Code.run(folder, "gcc -O2 -g $S/small.c -o program");
    List<Code.Place> places = Code.places(program, 1);
    List<Resolution> expected = Code.resolveAll(program);
    byte[] bytes = Files.readAllBytes(program);
    long gap = 3L << 30;
    try (RandomAccessFile file = new RandomAccessFile(program.toFile(), "rw")) {
      file.seek(0x28); // e_shoff
      long moved = Long.reverseBytes(file.readLong()) + gap;
      file.seek(0x28);
      file.writeLong(Long.reverseBytes(moved));
      file.seek(gap);
      file.write(bytes);
    }
    assertEquals(expected, Code.resolveAll(Binary.open(program), places));
  }

  @Test
  void theVdsoHasNames() throws IOException {
    Code.run(
        folder,
        """
        gcc -x c - -o dump <<'END'
        #include <elf.h>
        #include <stdio.h>
        #include <sys/auxv.h>
        int main(void) {
          Elf64_Ehdr *h = (Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
          return !fwrite(h, h->e_shoff + h->e_shnum * h->e_shentsize, 1, stdout);
        }
        END
        ./dump > vdso
        """);
    byte[] image = Files.readAllBytes(folder.resolve("vdso"));
    Set<String> names =
        Code.fullNames(
            LongStream.range(0, image.length).mapToObj(Binary.of(image)::resolve).toList());
    assertTrue(names.stream().anyMatch(name -> name.endsWith("clock_gettime")), names::toString);
  }
}
