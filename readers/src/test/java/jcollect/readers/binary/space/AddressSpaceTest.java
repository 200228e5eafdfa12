package jcollect.readers.binary.space;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressSpaceTest {
  private static final int SIZE = 32;

  /** The witness is an array with an element for each address. */
  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE - SIZE / 2, 0xffff_8000_0000_0000L})
  void mappingAndUnmappingAgreeWithAnArray(long base) {
    Random random = new Random(1);
    AddressSpace<Integer> space = new AddressSpace<>();
    Integer[] values = new Integer[SIZE];
    long[] offsets = new long[SIZE];
    for (int step = 0; step < 300; step++) {
      int start = random.nextInt(SIZE);
      int length = random.nextInt(SIZE - start + 1);
      if (random.nextInt(3) == 0) {
        space.unmap(base + start, length);
        Arrays.fill(values, start, start + length, null);
      } else {
        space.map(base + start, length, 1000L * step, step);
        for (int i = 0; i < length; i++) {
          values[start + i] = step;
          offsets[start + i] = 1000L * step + i;
        }
      }
      for (int i = 0; i < SIZE; i++) {
        int at = (start + i) % SIZE;
        assertEquals(values[at], space.at(base + at));
        if (values[at] != null) {
          assertEquals(offsets[at], space.find(base + at).fileOffsetOf(base + at));
        }
      }
    }
  }

  @Test
  void whatWasJustFoundCanBeRemovedWithoutTouchingACopy() {
    AddressSpace<String> space = new AddressSpace<>();
    space.map(16, 8, 0, "a");
    space.map(32, 8, 0, "b");
    AddressSpace<String> copy = space.copy();
    assertEquals("a", space.at(20));
    space.unmapAt(16);
    assertNull(space.at(20));
    assertEquals("b", space.at(33));
    space.clear();
    assertNull(space.at(33));
    assertEquals("a", copy.at(20));
  }
}
