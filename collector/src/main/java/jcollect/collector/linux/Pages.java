package jcollect.collector.linux;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import jcollect.events.base.Host;
import jcollect.events.base.UserError;

/** Fresh anonymous memory outside the Java heap, for data or for machine code. */
public final class Pages implements AutoCloseable {
  private static final int MADV_DONTNEED = 4;
  private static final int MADV_HUGEPAGE = 14;
  private static final int MADV_NOHUGEPAGE = 15;

  private final long address;
  private final int size;

  public Pages(int size) {
    this.size = size;
    address =
        Libc.mmap(0, size, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_PRIVATE_ANONYMOUS, -1, 0);
    if (address == Libc.MAP_FAILED) {
      throw new UserError(
          "cannot map " + size + " bytes", Libc.reason(Libc.errno()), "raise ulimit -v");
    }
  }

  /**
   * Executable pages that hold the code: bytes in hexadecimal for x86-64, or whole 32-bit
   * instructions for arm64, separated by spaces.
   */
  public static Pages ofCode(String x86, String arm) {
    Pages pages = new Pages(Libc.getpagesize());
    ByteBuffer bytes = pages.bytes();
    for (String instruction : (Host.isArm() ? arm : x86).strip().split(" ")) {
      if (Host.isArm()) {
        bytes.putInt(HexFormat.fromHexDigits(instruction));
      } else {
        bytes.put(HexFormat.of().parseHex(instruction));
      }
    }
    pages.makeExecutable();
    return pages;
  }

  public long address() {
    return address;
  }

  public ByteBuffer bytes() {
    return new Pointer(address).getByteBuffer(0, size).order(ByteOrder.nativeOrder());
  }

  public void preferHugePages(boolean huge) {
    Libc.madvise(address, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  }

  /** Gives the memory back, so that each page faults again. */
  public void discard() {
    Libc.madvise(address, size, MADV_DONTNEED);
  }

  /** The kernel brings the instruction cache up to date as it does this. */
  public void makeExecutable() {
    if (Libc.mprotect(address, size, Libc.PROT_READ | Libc.PROT_EXEC) != 0) {
      throw new IllegalStateException("mprotect: " + Libc.reason(Libc.errno()));
    }
  }

  /** Calls the code at the start of the pages as a C function. */
  public long call(long first, long second, long third) {
    return com.sun.jna.Function.getFunction(new Pointer(address))
        .invokeLong(new Object[] {first, second, third});
  }

  @Override
  public void close() {
    Libc.munmap(address, size);
  }
}
