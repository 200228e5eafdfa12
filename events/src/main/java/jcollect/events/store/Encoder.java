package jcollect.events.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import jcollect.events.base.OsText;

/** Builds a chunk's payload from variable-length numbers and text. */
final class Encoder {
  private byte[] bytes;
  private int size;

  Encoder() {
    bytes = new byte[256];
  }

  /** Takes over what another has encoded. */
  Encoder(byte[] encoded) {
    bytes = encoded;
    size = encoded.length;
  }

  /** Zigzag, then LEB128: small magnitudes of either sign take one byte. */
  void number(long value) {
    reserve(10);
    long rest = (value << 1) ^ (value >> 63);
    while ((rest & ~0x7fL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  void numbers(long... values) {
    for (long value : values) {
      number(value);
    }
  }

  void flag(boolean value) {
    number(value ? 1 : 0);
  }

  void text(String value) {
    byte[] encoded = OsText.encode(value);
    block(encoded, encoded.length);
  }

  void bytes(ByteBuffer value) {
    byte[] copy = new byte[value.remaining()];
    value.duplicate().get(copy);
    block(copy, copy.length);
  }

  void texts(List<String> values) {
    number(values.size());
    for (String value : values) {
      text(value);
    }
  }

  /** Appends a row behind its length, which lets later versions add fields at its end. */
  void row(Encoder fields) {
    block(fields.bytes, fields.size);
  }

  int size() {
    return size;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void block(byte[] source, int length) {
    reserve(10 + length);
    number(length);
    System.arraycopy(source, 0, bytes, size, length);
    size += length;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
    }
  }
}
