package jcollect.readers.binary.unwind;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import jcollect.readers.binary.elf.Cursor;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  /** 0x96 is DW_OP_nop, and 0x12 DW_OP_dup. */
  @ParameterizedTest
  @CsvSource({"0x96, 256", "0x12, 15"})
  void oneStepOrValueTooManyGivesNoAnswer(int operation, int most) {
    assertEquals(7, repeat(operation, most));
    assertEquals(Memory.UNREADABLE, repeat(operation, most + 1));
  }

  private static long repeat(int operation, int times) {
    byte[] code = new byte[times];
    Arrays.fill(code, (byte) operation);
    return Expression.evaluate(new Cursor("it", ByteBuffer.wrap(code)), 7, null, null);
  }
}
