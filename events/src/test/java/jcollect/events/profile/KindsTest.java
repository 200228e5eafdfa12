package jcollect.events.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names are spelt out, since released profiles hold them and must keep their meaning. */
class KindsTest {
  @ParameterizedTest
  @CsvSource({
    "/usr/lib/libm.so.6, FILE",
    "/tmp/[kernel], FILE",
    "a.out, FILE",
    "[kernel], KERNEL",
    "[vdso], VDSO",
    "[generated code], GENERATED",
    "[unknown], UNKNOWN",
    "[span], SPAN",
    "[OpenMP worker], WORKER",
    "[whole run], WHOLE_RUN",
    "[not sampled], NOT_SAMPLED",
    "[ext4], OTHER",
    "[GPU], OTHER"
  })
  void storedPathTellsTheKindOfModule(String path, ModuleKind kind) {
    CodeModule module = new CodeModule(path, "");
    assertEquals(kind, module.kind());
    assertEquals(kind == ModuleKind.FILE, module.isFile());
    assertEquals(kind == ModuleKind.NOT_SAMPLED, new ProcessImage(1, path, true).isUnsampled());
  }

  @ParameterizedTest
  @CsvSource({
    "resid, ROUTINE",
    "Grid::operator[], ROUTINE",
    "'', UNNAMED",
    "[in libm.so.6], IN_MODULE",
    "[truncated], PLACEHOLDER",
    "[kernel], PLACEHOLDER"
  })
  void storedNameTellsTheKindOfFrame(String name, FrameKind kind) {
    assertEquals(kind, Frame.named(name, name).kind());
  }

  @Test
  void codeWithoutRoutineGoesByItsModule() {
    String inLibrary = new CodeModule("/usr/lib/libm.so.6", "").nameOfUnknownRoutine();
    assertEquals("[in libm.so.6]", inLibrary);
    assertTrue(FrameKind.of(inLibrary).isLabel());
    assertEquals("[vdso]", new CodeModule(CodeModule.VDSO, "").nameOfUnknownRoutine());
    assertTrue(Frame.TRUNCATED.kind().isLabel());
    assertFalse(Frame.UNNAMED.kind().isLabel());
  }
}
