package jcollect.readers.binary.elf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/** A position in little-endian bytes. Every read is checked, and throws {@link Malformed}. */
public final class Cursor {
  /** Ends a string that was too long. */
  public static final String CUT = "...";

  /** Longer strings are cut; expression templates make names of many megabytes. */
  private static final int MAX_STRING_BYTES = 1 << 16;

  private static final int MAX_COPY_BYTES = 8 << 20;

  private final String name;
  private final ByteBuffer bytes;
  private final int end;
  private int position;

  /** A copy of the bytes from {@link #copyStart} to the end, or null. */
  private byte @Nullable [] copy;

  private int copyStart;

  /** Reads all of a buffer, which messages call by this name. */
  public Cursor(String name, ByteBuffer bytes) {
    this(name, bytes.slice().order(ByteOrder.LITTLE_ENDIAN), 0, bytes.remaining());
  }

  private Cursor(String name, ByteBuffer bytes, int position, int end) {
    this.name = name;
    this.bytes = bytes;
    this.position = position;
    this.end = end;
  }

  public static Cursor empty(String name) {
    return new Cursor(name, ByteBuffer.allocate(0));
  }

  /** An independent cursor with the same end. */
  public Cursor at(long offset) {
    if (offset < 0 || offset > end) {
      throw new Malformed("offset 0x" + Long.toHexString(offset) + " lies outside " + name);
    }
    return new Cursor(name, bytes, (int) offset, end);
  }

  /** Steps over some bytes, and returns a cursor confined to them. Offsets keep their meaning. */
  public Cursor take(long length) {
    int start = advance(length);
    return new Cursor(name, bytes, start, position);
  }

  /** An independent cursor for a long scan: C1 reads an array much faster than a buffer. */
  public Cursor forScanning() {
    Cursor scanner = at(position);
    if (remaining() <= MAX_COPY_BYTES) {
      scanner.copy = at(position).bytes(remaining());
      scanner.copyStart = position;
    }
    return scanner;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  public boolean hasMore() {
    return position < end;
  }

  public void skip(long length) {
    advance(length);
  }

  public int u8() {
    if (copy != null && position < end) {
      return copy[position++ - copyStart] & 0xff;
    }
    return bytes.get(advance(1)) & 0xff;
  }

  public int u16() {
    return bytes.getShort(advance(2)) & 0xffff;
  }

  public int s32() {
    return bytes.getInt(advance(4));
  }

  public long u32() {
    return s32() & 0xffffffffL;
  }

  public long u64() {
    return bytes.getLong(advance(8));
  }

  public long unsigned(int size) {
    return switch (size) {
      case 1 -> u8();
      case 2 -> u16();
      case 3 -> u16() | (long) u8() << 16;
      case 4 -> u32();
      case 8 -> u64();
      default -> throw malformed("a number of " + size + " bytes");
    };
  }

  public long uleb() {
    long value = 0;
    for (int shift = 0; shift < 128; shift += 7) {
      int next = u8();
      value |= shift < 64 ? (long) (next & 0x7f) << shift : 0;
      if (next < 0x80) {
        return value;
      }
    }
    throw malformed("an endless number");
  }

  public long sleb() {
    int start = position;
    long value = uleb();
    int unused = Math.max(0, 64 - 7 * (position - start));
    return value << unused >> unused;
  }

  public byte[] bytes(long length) {
    int start = advance(length);
    byte[] taken = new byte[position - start];
    bytes.get(start, taken);
    return taken;
  }

  /** Steps over a NUL-terminated string, and returns its length. */
  public int skipString() {
    int start = position;
    while (u8() != 0) {
      // Only the position matters.
    }
    return position - start - 1;
  }

  public String string() {
    int start = position;
    int length = skipString();
    byte[] text = new byte[Math.min(length, MAX_STRING_BYTES)];
    bytes.get(start, text);
    return length > MAX_STRING_BYTES ? OsText.decode(text) + CUT : OsText.decode(text);
  }

  /** An exception that names this position. */
  public Malformed malformed(String finding) {
    return new Malformed(finding + " at offset 0x" + Integer.toHexString(position) + " of " + name);
  }

  private int advance(long length) {
    int start = position;
    if (length < 0 || length > end - start) {
      throw malformed("data ends early");
    }
    position = start + (int) length;
    return start;
  }
}
