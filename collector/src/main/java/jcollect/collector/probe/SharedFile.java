package jcollect.collector.probe;

import com.sun.jna.Pointer;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import jcollect.collector.linux.Libc;
import jcollect.events.base.OsText;

/** A file that a probe has mapped too, as 64-bit words. The probe may still be growing it. */
public final class SharedFile implements AutoCloseable {
  private final Path path;
  private final long address;
  private final int size;
  private final ByteBuffer bytes;

  public SharedFile(Path file, int size) throws IOException {
    path = file;
    this.size = size;
    int fd = Libc.open(Libc.string(OsText.name(file)), Libc.O_RDWR | Libc.O_CLOEXEC);
    address =
        fd < 0
            ? Libc.MAP_FAILED
            : Libc.mmap(0, size, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_SHARED, fd, 0);
    int errno = Libc.errno();
    Libc.close(fd);
    if (address == Libc.MAP_FAILED) {
      throw new IOException(Libc.reason(errno));
    }
    bytes = new Pointer(address).getByteBuffer(0, size).order(ByteOrder.nativeOrder());
  }

  /** Makes a file of zeros for {@code map_shared}, or leaves none. */
  public static SharedFile create(Path file, int size) throws IOException {
    try {
      return new SharedFile(Files.write(file, new byte[size]), size);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  public long word(int index) {
    return bytes.getLong(8 * index);
  }

  /** Reads a word that says how much else there is to read. */
  public long acquire(int index) {
    long value = word(index);
    VarHandle.acquireFence();
    return value;
  }

  public void release(int index, long value) {
    VarHandle.releaseFence();
    bytes.putLong(8 * index, value);
  }

  public String text(int index, int length) {
    byte[] text = new byte[length];
    bytes.get(8 * index, text);
    return OsText.decode(text);
  }

  /** For a file that is done with, since it takes memory. */
  public void closeAndDelete() {
    close();
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      // It goes with its folder.
    }
  }

  @Override
  public void close() {
    Libc.munmap(address, size);
  }
}
