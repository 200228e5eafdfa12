package jcollect.events.store;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcollect.events.base.OsText;

/** Reads what {@link Encoder} wrote, and trusts none of it. */
final class Decoder {
  private final byte[] bytes;
  private final int end;
  private int at;

  Decoder(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  private Decoder(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
  }

  boolean hasMore() {
    return at < end;
  }

  long number() {
    long value = 0;
    for (int shift = 0; shift < 70 && at < end; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
    throw new Damage("a number is cut short");
  }

  long amount() {
    long value = number();
    if (value < 0) {
      throw new Damage("a count is negative");
    }
    return value;
  }

  int smallAmount() {
    long value = amount();
    if (value > Integer.MAX_VALUE) {
      throw new Damage("a number is too large for its field");
    }
    return (int) value;
  }

  /** A reference to one of the {@code count} rows read so far. */
  int index(int count) {
    return checkIndex(number(), count);
  }

  static int checkIndex(long value, int count) {
    if (value < 0 || value >= count) {
      throw new Damage("a row refers to one that does not exist");
    }
    return (int) value;
  }

  boolean flag() {
    return number() != 0;
  }

  String text() {
    int length = length();
    at += length;
    return OsText.decode(bytes, at - length, length);
  }

  ByteBuffer bytes() {
    int length = length();
    at += length;
    return ByteBuffer.wrap(Arrays.copyOfRange(bytes, at - length, at)).asReadOnlyBuffer();
  }

  List<String> texts() {
    List<String> values = new ArrayList<>();
    for (int left = length(); left > 0; left--) {
      values.add(text());
    }
    return List.copyOf(values);
  }

  Decoder row() {
    int length = length();
    at += length;
    return new Decoder(bytes, at - length, at);
  }

  /** A number of bytes, or of items that take at least a byte each. */
  int length() {
    long length = amount();
    if (length > end - at) {
      throw new Damage("a length runs past its chunk");
    }
    return (int) length;
  }
}
