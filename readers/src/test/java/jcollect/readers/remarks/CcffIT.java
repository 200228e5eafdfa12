package jcollect.readers.remarks;

import static jcollect.readers.remarks.CcffTest.LONG_TAGS;
import static jcollect.readers.remarks.CcffTest.PLACES;
import static jcollect.readers.remarks.CcffTest.sample;
import static jcollect.readers.remarks.CcffTest.section;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Remark;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CCFF in a real binary, and at the limits of its size. */
class CcffIT {
  @TempDir Path folder;

  @Test
  void aBinaryHoldsTheNotesOfSeveralObjects() throws IOException {
    Files.write(folder.resolve("section"), sample());
    Shell.output(
        folder,
        "echo 'int main(void) { return 0; }' | gcc -x c - -o plain;"
            + " objcopy --add-section .CCFF=section plain marked");
    List<Remark> remarks = new ArrayList<>();
    Reading reading =
        new Reading(
            remarks,
            RemarkFiles.readCcff(ElfFile.open(folder.resolve("marked")), f -> true, remarks::add));
    assertEquals(PLACES + "io.f90:5 dump\n", reading.places());
    assertEquals("Generating copy(a<b)", remarks.get(0).text());
    assertEquals("nvidia", remarks.get(0).compiler());
    assertEquals(List.of("intensity 1.50"), reading.gistsAt("body.inc", 3));
    assertEquals(
        List.of(new Compilation("/home/café/src/heat.cpp", "NVIDIA NVC++ 23.1-0 -O2 -c")),
        reading.found().compilations());
    assertEquals("", reading.warnings());
    assertEquals(reading, Reading.of(folder.resolve("marked")));

    assertEquals(
        new RemarkFiles.Found(0, List.of(), List.of()),
        RemarkFiles.readCcff(ElfFile.open(folder.resolve("plain")), f -> true, remarks::add));
    assertContains(Reading.of(folder.resolve("plain")).warnings(), "found no compiler remarks");
  }

  @Test
  void sizeAndDepthAreLimited() throws IOException {
    String huge = "<ccff>" + " ".repeat(CcffNotes.MAX_DOCUMENT_BYTES) + "</ccff>";
    String many = "<ccff>" + "<mt/>".repeat(CcffDocument.MAX_MESSAGES + 1) + "</ccff>";
    String deep =
        "<l>".repeat(CcffDocument.MAX_DEPTH + 1) + "</l>".repeat(CcffDocument.MAX_DEPTH + 1);
    Reading reading = Reading.of(folder, section(huge, deep, many, LONG_TAGS));
    assertEquals("io.f90:5 dump\n", reading.places());
    assertContains(
        reading.warnings(),
        "more than 32 MB",
        "more than a million messages",
        "nested more than 1000 deep");
  }

  @Test
  void manyBombsShareOneAllowance() throws IOException {
    String[] bombs = new String[4];
    Arrays.fill(bombs, "x".repeat(30 << 20));
    assertContains(Reading.of(folder, section(bombs)).warnings(), InflationLimit.EXCEEDED);
  }
}
