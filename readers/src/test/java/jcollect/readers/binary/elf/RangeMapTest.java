package jcollect.readers.binary.elf;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangeMapTest {
  @Test
  void highestNumberWinsAsInAPlainArray() {
    Random random = new Random(1);
    for (int round = 0; round < 1000; round++) {
      int[] expected = new int[64];
      Arrays.fill(expected, RangeMap.NONE);
      RangeMap.Builder builder = new RangeMap.Builder();
      for (int left = random.nextInt(12); left > 0; left--) {
        int start = random.nextInt(40);
        int end = start + random.nextInt(20);
        int value = random.nextInt(8);
        builder.add(start, end, value);
        for (int i = start; i < end; i++) {
          expected[i] = Math.max(expected[i], value);
        }
      }
      RangeMap map = builder.build();
      for (int i = 0; i < expected.length; i++) {
        assertEquals(expected[i], map.get(i));
      }
    }
  }
}
