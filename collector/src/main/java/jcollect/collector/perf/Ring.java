package jcollect.collector.perf;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import jcollect.collector.linux.Libc;
import jcollect.readers.perf.RecordDecoder;

/** One processor's ring buffer: a page of control words, then a power of two of data. */
final class Ring {
  static final int DATA_HEAD = 1024;
  static final int DATA_TAIL = 1032;

  private final ByteBuffer memory;
  private final int dataOffset;
  private final int dataBytes;
  private volatile boolean wasCrowded;

  /** Maps an event's ring, unless locked memory is short. */
  static Optional<Ring> map(int fd, int dataBytes) {
    int pageBytes = Libc.getpagesize();
    int bytes = pageBytes + dataBytes;
    long address = Libc.mmap(0, bytes, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_SHARED, fd, 0);
    return address == Libc.MAP_FAILED
        ? Optional.empty()
        : Optional.of(new Ring(new Pointer(address).getByteBuffer(0, bytes), pageBytes));
  }

  void unmap() {
    Libc.munmap(Pointer.nativeValue(Native.getDirectBufferPointer(memory)), memory.capacity());
  }

  Ring(ByteBuffer memory, int pageBytes) {
    this.memory = memory.order(ByteOrder.nativeOrder());
    this.dataOffset = pageBytes;
    this.dataBytes = memory.capacity() - pageBytes;
  }

  /** If not, it has never been full, whatever happened between two looks at it. */
  boolean wasCrowded() {
    return wasCrowded || isCrowded(memory.getLong(DATA_HEAD), memory.getLong(DATA_TAIL));
  }

  /** The reader is woken at a quarter, and a record takes a sixteenth at most. */
  private boolean isCrowded(long head, long tail) {
    return head - tail > dataBytes / 8 * 3L;
  }

  Reader reader() {
    return new Reader();
  }

  /** Shows the oldest record where it lies, unless it wraps around the end. */
  final class Reader {
    ByteBuffer bytes = memory;
    int at;
    long timeNanos;
    private ByteBuffer joined = ByteBuffer.allocate(0);
    private int size;

    /** Returns whether there is a record. */
    boolean peek() {
      long head = memory.getLong(DATA_HEAD);
      VarHandle.acquireFence();
      long tail = memory.getLong(DATA_TAIL);
      if (head == tail) {
        return false;
      }
      if (isCrowded(head, tail)) {
        wasCrowded = true;
      }
      int start = (int) (tail & (dataBytes - 1));
      bytes = memory;
      at = dataOffset + start;
      size = RecordDecoder.size(memory, at);
      if (size < 16) {
        throw new IllegalStateException("a ring holds a record that is too short");
      }
      int beforeEnd = dataBytes - start;
      if (size > beforeEnd) {
        joined =
            joined.capacity() >= size ? joined : ByteBuffer.allocate(size).order(memory.order());
        bytes =
            joined
                .put(0, memory, at, beforeEnd)
                .put(beforeEnd, memory, dataOffset, size - beforeEnd);
        at = 0;
      }
      return true;
    }

    void drop() {
      VarHandle.fullFence();
      memory.putLong(DATA_TAIL, memory.getLong(DATA_TAIL) + size);
    }
  }
}
