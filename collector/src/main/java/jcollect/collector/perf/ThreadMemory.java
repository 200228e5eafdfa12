package jcollect.collector.perf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import jcollect.collector.agent.Timeline;
import jcollect.readers.binary.unwind.Memory;
import jcollect.readers.perf.Sample;
import org.jspecify.annotations.Nullable;

/** A thread's stack as a sample copied it, and beyond that its process's memory as it is now. */
final class ThreadMemory implements Memory {
  private static final int PAGE_BYTES = 4096;

  private final int pid;
  private final ByteBuffer page = ByteBuffer.allocate(PAGE_BYTES).order(ByteOrder.nativeOrder());
  private final @Nullable Timeline timeline;
  private @Nullable FileChannel live;
  private boolean denied;
  private long pageAddress;
  private @Nullable Sample copy;
  private long copyBytes;
  private long stackPointer;

  ThreadMemory(int pid, @Nullable Timeline timeline) {
    this.timeline = timeline;
    this.pid = pid;
  }

  /**
   * Without a sample, it is for a thread that is not running, whose stack therefore stands still.
   */
  void use(long bottom, @Nullable Sample sample) {
    stackPointer = bottom;
    copy = sample;
    copyBytes = sample == null ? 0 : sample.stackBytes();
    pageAddress = -1;
  }

  @Override
  public long word(long address) {
    long offset = address - stackPointer;
    if (copy != null && offset >= 0 && offset <= copyBytes - 8) {
      return copy.stackWord((int) offset);
    }
    return read(address);
  }

  /** A word that is the same whenever it is read, and may be needed after the process has gone. */
  @Override
  public long constant(long address) {
    if (address - stackPointer >= 0 && address - stackPointer <= copyBytes - 8) {
      return word(address);
    }
    long value = timeline == null ? UNREADABLE : timeline.constant(pid, address, UNREADABLE);
    return value != UNREADABLE ? value : read(address);
  }

  @Override
  public boolean isLate(long address) {
    return copy != null && address - stackPointer > copyBytes - 8;
  }

  /** Whether the kernel has refused us the process's memory. */
  boolean isDenied() {
    return denied;
  }

  private long read(long address) {
    long start = address & -PAGE_BYTES;
    if (address <= 0 || (address & 7) != 0 || denied) {
      return UNREADABLE;
    }
    try {
      if (live == null) {
        live = FileChannel.open(Path.of("/proc/" + pid + "/mem"));
      }
      if (start != pageAddress) {
        pageAddress = -1;
        if (live.read(page.clear(), start) != PAGE_BYTES) {
          return UNREADABLE;
        }
        pageAddress = start;
      }
      return page.getLong((int) (address - start));
    } catch (IOException goneOrUnmapped) {
      denied = goneOrUnmapped instanceof AccessDeniedException;
      return UNREADABLE;
    }
  }

  void close() {
    try {
      if (live != null) {
        live.close();
      }
    } catch (IOException e) {
      // It was only read.
    }
    live = null;
  }
}
