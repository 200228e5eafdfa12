package jcollect.collector.trace;

import com.carrotsearch.hppc.LongArrayList;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** How one entry is diverted: {@code Patch} in patches.c. */
@SuppressWarnings("EnumOrdinal") // Its enums mirror those in C.
final class Patch {
  static final int BYTES = 6 * 8 + 24 + 64 + 6 * 32;
  static final int ACTION_SHIFT = 28;

  /** {@code Action} in agent.h. */
  enum Action {
    TIME_IT,
    INSTRUMENTED,
    CATCH,
    LONG_JUMP,
    LOADER,
    MINDS_ITS_CALLER
  }

  /** How an address is put into the moved code, once it is known where that lies. */
  enum Fixup {
    RELATIVE_32,
    ABSOLUTE_64,
    ARM_BRANCH,
    ARM_PAGE
  }

  private final long address;
  private long island;
  private final ByteArrayOutputStream original = new ByteArrayOutputStream();
  private final ByteArrayOutputStream moved = new ByteArrayOutputStream();
  private final LongArrayList fixups = new LongArrayList();

  Patch(long address) {
    this.address = address;
  }

  /** Bytes that must be in memory, or else the entry is left alone. */
  void expect(byte[] bytes) {
    original.writeBytes(bytes);
  }

  /** Has the entry take a short jump to this padding, and the long one from there. */
  void goBy(long padding) {
    island = padding;
  }

  void emit(byte[] bytes) {
    moved.writeBytes(bytes);
  }

  /** Takes places as distances back from the end of what has been emitted. */
  void fix(Fixup kind, int field, int relativeTo, long target) {
    fixups.add(
        kind.ordinal(), (long) moved.size() - field, (long) moved.size() - relativeTo, target);
  }

  byte[] bytes(Action action, int routine) {
    ByteBuffer out = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    out.putLong(address)
        .putLong(island)
        .putLong(((long) action.ordinal() << ACTION_SHIFT) | routine);
    out.putLong(original.size()).putLong(moved.size()).putLong(fixups.size() / 4);
    out.put(Arrays.copyOf(original.toByteArray(), 24)).put(Arrays.copyOf(moved.toByteArray(), 64));
    out.asLongBuffer().put(fixups.toArray());
    return out.array();
  }
}
