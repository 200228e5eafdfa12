package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files, lines, columns and inline chains are those that {@code llvm-symbolizer} gives. */
class AgreementIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g++ -O2 -gdwarf-5",
        "g++ -O3 -gdwarf-4 -no-pie -gz",
        "g++ -O2 -g -flto",
        "clang++ -O2 -gdwarf-5 -ffunction-sections -fuse-ld=lld",
        "clang++ -O2 -gdwarf-4 -fuse-ld=gold"
      })
  void everyByteOfCpp(String compiler) throws IOException {
    Witness.Tally tally = check(compiler + " -fopenmp $S/grid.cpp $S/words.cpp -o program");
    assertTrue(tally.inlined() > 5000, tally::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-gdwarf-5", "-gdwarf-4 -gz", "-g -flto"})
  void everyByteOfFortran(String options) throws IOException {
    check("gfortran -cpp -O3 " + options + " -fopenmp $W/mgrid.f90 -o program");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -gdwarf-2",
        "gcc -gdwarf-3",
        "gcc -g -gdwarf64",
        "gcc -g1",
        "gcc -g -m32 -DFREESTANDING -nostdlib -e main",
        "gcc -g -fdebug-prefix-map=$S=./here",
        "gcc -gdwarf-4 -gsplit-dwarf",
        "clang -gdwarf-4 -gsplit-dwarf",
        "clang -gdwarf-5 -gsplit-dwarf -ffunction-sections",
        "clang -gline-tables-only",
        "aarch64-linux-gnu-gcc -g"
      })
  void everyByteOfOtherEncodings(String compiler) throws IOException {
    check(compiler + " -O2 -c $S/small.c\n" + compiler + " small.o -o program");
  }

  @Test
  void everyByteThroughACompressedDebugFile() throws IOException {
    check(
        """
        gfortran -cpp -O3 -g -fopenmp $W/mgrid.f90 -o program
        objcopy --only-keep-debug --compress-debug-sections=zlib program program.debug
        objcopy --strip-all --add-gnu-debuglink=program.debug program
        """);
  }

  @Test
  void theSystemsCLibraryThroughItsDebugPackage() throws IOException {
    Path libc = Path.of(Code.run(folder, "realpath $(gcc -print-file-name=libc.so.6)").strip());
    Witness.compare(folder, libc, 11).assertAgrees();
  }

  @Test
  void theDebugBuildOfTheCppLibrary() throws IOException {
    String find = "realpath /usr/lib/$(gcc -print-multiarch)/debug/libstdc++.so.6";
    Witness.compare(folder, Path.of(Code.run(folder, find).strip()), 11).assertAgrees();
  }

  private Witness.Tally check(String build) throws IOException {
    Code.run(folder, build);
    Witness.Tally tally = Witness.compare(folder, folder.resolve("program"), 1);
    tally.assertAgrees();
    return tally;
  }
}
