package jcollect.analysis.html;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A column of whole numbers, as zigzag varints. JSON would be several times as slow to read. */
final class Ints {
  private static final int LONGEST = 10;

  private byte[] bytes = new byte[64];
  private int length;
  private int count;

  void add(long value) {
    if (length + LONGEST > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      bytes[length++] = (byte) (rest | 0x80);
    }
    bytes[length++] = (byte) rest;
    count++;
  }

  int count() {
    return count;
  }

  int length() {
    return length;
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, length);
  }
}
