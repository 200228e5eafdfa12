package jcollect.readers.binary.symbols;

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
import java.util.List;
import jcollect.events.profile.Frame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit under "Binaries" in docs/limits.md is passed, and something says so. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole file.
class BinaryLimitsIT {
  private static final int SECTION_HEADER_BYTES = 64;
  private static final int SIZE_FIELD = 32;

  @TempDir Path folder;

  private Path program;

  private void build(String script) {
    Code.run(folder, "echo 'int main(void) { return 0; }' > main.c\n" + script + " -o program");
    program = folder.resolve("program");
  }

  private String warnings() throws IOException {
    return warnings(Code.places(program, 4));
  }

  private String warnings(List<Code.Place> places) throws IOException {
    Binary binary = Binary.open(program);
    Code.resolveAll(binary, places);
    return String.join("\n", binary.warnings());
  }

  private void lengthen(long bytes) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(program.toFile(), "rw")) {
      file.setLength(bytes);
    }
  }

  private ByteBuffer bytes() throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(program)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private int headerOf(String section) throws IOException {
    String number =
        Code.run(
            folder,
            "readelf -SW program | sed -n 's/.*\\[ *\\([0-9]*\\)\\] " + section + " .*/\\1/p'");
    return (int) bytes().getLong(0x28) + SECTION_HEADER_BYTES * Integer.parseInt(number.strip());
  }

  @Test
  void aFileOfOverOneTebibyte() throws IOException {
    build("gcc main.c");
    lengthen((1L << 40) + 1);
    assertContains(
        assertThrows(IOException.class, () -> Binary.open(program)).getMessage(), "1 TiB");
  }

  @Test
  void tooManySections() throws IOException {
    build("gcc main.c");
    List<Code.Place> places = Code.places(program, 4);
    ByteBuffer bytes = bytes();
    bytes.putShort(0x3c, (short) 0).putLong((int) bytes.getLong(0x28) + SIZE_FIELD, (1 << 20) + 1);
    Files.write(program, bytes.array());
    assertContains(warnings(places), "1048577 sections");
  }

  @Test
  void aSectionThatIsTooLarge() throws IOException {
    build("gcc -g main.c");
    List<Code.Place> places = Code.places(program, 4);
    Files.write(program, bytes().putLong(headerOf(".debug_line") + SIZE_FIELD, 2L << 30).array());
    lengthen(3L << 30);
    assertContains(warnings(places), ".debug_line is larger than 1 GiB");
  }

  @ParameterizedTest
  @CsvSource({"2147483648", "100000000"})
  void aSectionThatExpandsTooFar(long size) throws IOException {
    build("gcc -g -gz $S/small.c");
    ByteBuffer bytes = bytes();
    Files.write(
        program,
        bytes.putLong((int) bytes.getLong(headerOf(".debug_info") + 24) + 8, size).array());
    assertContains(warnings(), "claims to expand to " + size);
  }

  /** Its first unit is read while the rest, which is padding, is still being expanded. */
  @Test
  void aLargeSectionIsReadAsItArrivesAndItsChecksumStillCounts() throws IOException {
    build("gcc -g $S/small.c");
    List<Code.Place> places = Code.places(program, 4);
    Object plain = Code.resolveAll(Binary.open(program), places);
    Code.run(
        folder,
        "objcopy --dump-section .debug_info=info program; truncate -s +40M info;"
            + " objcopy --update-section .debug_info=info program;"
            + " objcopy --compress-debug-sections=zlib program");
    Binary large = Binary.open(program);
    assertEquals(plain, Code.resolveAll(large, places));
    assertEquals(List.of(), large.warnings());

    ByteBuffer bytes = bytes();
    int header = headerOf(".debug_info");
    int last = (int) (bytes.getLong(header + 24) + bytes.getLong(header + SIZE_FIELD)) - 1;
    Files.write(program, bytes.put(last, (byte) ~bytes.get(last)).array());
    assertContains(warnings(places), ".debug_info does not expand");
  }

  @Test
  void miniDebugInfoThatIsTooLarge() throws IOException {
    build("gcc -s main.c");
    Code.run(
        folder,
        "head -c 1M /dev/zero | xz -0 > one; for i in $(seq 129); do cat one; done > mini;"
            + " objcopy --add-section .gnu_debugdata=mini program");
    assertContains(warnings(), "more than 128 MiB");
  }

  /**
   * One unit of DWARF 4 around main. Layout 1 is its root, and layout 2 a routine with children.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nested more than 4096 deep | .byte 0x3f, 0x19 | .fill 4096, 1, 2 | .byte 0
          more than 256 attributes | .fill 257, 2, 0x193f | .byte 2 | .byte 0
          more than 1048576 files | .byte 0x3f, 0x19 | .byte 2 | .fill 1048577, 5, 0x61
          more than 16777216 address ranges | .byte 0x55, 0x17 | .fill 4097, 6, 2 | .byte 0
          """)
  void debugInformationBeyondItsLimits(String said, String attributes, String entries, String files)
      throws IOException {
    Files.writeString(
        folder.resolve("unit.s"),
        String.join(
            "\n",
            ".text; .globl main; .type main, %function; main: ret; .fill 16; .size main, .-main",
            ".section .debug_abbrev; .byte 1, 0x11, 1, 0x11, 1, 0x12, 6, 0x10, 0x17, 0, 0",
            ".byte 2, 0x2e, 1; " + attributes + "; .byte 0, 0, 0",
            ".section .debug_info; .long 2f - 1f; 1: .short 4; .long 0; .byte 8",
            ".byte 1; .quad main; .long 16, 0; " + entries + "; 2:",
            ".section .debug_ranges; .rept 4096; .quad 1 << 40, 1 << 40; .endr; .quad 0, 0",
            ".section .debug_line; .long 2f - 1f; 1: .short 4; .long 2f - 3f",
            "3: .byte 1, 1, 1, -5, 14, 1, 0; " + files + "; .byte 0; 2:",
            ".section .note.GNU-stack, \"\"\n"));
    build("gcc -no-pie unit.s");
    assertContains(warnings(), said);
  }

  @Test
  void routinesNestedTooDeeply() throws IOException {
    Files.writeString(
        folder.resolve("deep.cpp"),
        "int main() { " + "[] { ".repeat(40) + "}(); ".repeat(40) + "}");
    build("g++ -g deep.cpp");
    Binary binary = Binary.open(program);
    Code.resolveAll(binary, Code.places(program, 4));
    assertContains(String.join("\n", binary.warnings()), "nested more than 32 deep");
  }

  @Test
  void scopesAndTypesNestedTooDeeplyAreMarked() throws IOException {
    Files.writeString(
        folder.resolve("deep.cpp"),
        "struct A { struct B { ".repeat(300)
            + "struct C {}; "
            + "}; }; ".repeat(300)
            + "static inline __attribute__((always_inline)) int f("
            + "A::B::".repeat(300)
            + "C *p) { return *(volatile int *) p; } int main() { return f(0); }");
    build("g++ -g deep.cpp");
    assertTrue(
        Code.fullNames(Code.resolveAll(program)).stream()
            .anyMatch(name -> name.startsWith("f(...::")));
  }

  @Test
  void aNameThatIsTooLongEndsInDots() throws IOException {
    Files.writeString(folder.resolve("long.c"), "void " + "f".repeat(70_000) + "(void) {}");
    build("gcc main.c long.c");
    assertTrue(Code.fullNames(Code.resolveAll(program)).contains("f".repeat(1 << 16) + "..."));
    assertContains(warnings(), "64 KiB");
  }

  @Test
  void aSymbolThatIsTooLongToDemangleKeepsItsOwnName() throws IOException {
    String type = "T".repeat(1100);
    Files.writeString(
        folder.resolve("long.cpp"),
        "struct "
            + type
            + "; namespace ns { template <class T> void sweep() {} }"
            + " int main() { ns::sweep<"
            + type
            + ">(); }");
    build("g++ long.cpp");
    assertEquals(
        1,
        Code.frames(Code.resolveAll(program)).stream()
            .map(Frame::routine)
            .filter("ns::sweep"::equals)
            .count());
    assertContains(warnings(), "over 1,024 characters");
  }
}
