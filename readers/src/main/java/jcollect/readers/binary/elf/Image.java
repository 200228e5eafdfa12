package jcollect.readers.binary.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of a file of any size. A buffer holds at most 2 GiB, so windows of that size start at
 * each GiB, and any stretch of up to 1 GiB lies within one.
 *
 * <p>Mapped bytes must never be handed to native code, such as zlib: if the file has been
 * truncated, the fault there kills the JVM, where in Java it is an {@link InternalError}.
 */
final class Image {
  private static final long STRIDE = 1L << 30;
  private static final long MAX_BYTES = 1L << 40;

  private final List<ByteBuffer> windows;
  private final long size;

  private Image(List<ByteBuffer> windows, long size) {
    this.windows = windows;
    this.size = size;
  }

  static Image of(ByteBuffer bytes) {
    return new Image(List.of(bytes), bytes.limit());
  }

  static Image map(Path file) throws IOException {
    // Opening a FIFO or a device could block, or disturb the program that uses it.
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new Malformed("it is not a regular file");
    }
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      if (size > MAX_BYTES) {
        throw new Malformed("it is larger than 1 TiB");
      }
      List<ByteBuffer> windows = new ArrayList<>();
      long start = 0;
      long length;
      do {
        length = Math.min(size - start, Integer.MAX_VALUE);
        windows.add(channel.map(FileChannel.MapMode.READ_ONLY, start, length));
        start += STRIDE;
      } while (length == Integer.MAX_VALUE);
      return new Image(windows, size);
    }
  }

  long size() {
    return size;
  }

  Cursor slice(String name, long offset, long length) {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw new Malformed("the file ends before the end of " + name);
    }
    int index = (int) Math.min(offset / STRIDE, windows.size() - 1);
    ByteBuffer window = windows.get(index);
    long start = offset - index * STRIDE;
    if (length > window.limit() - start) {
      throw new Malformed(name + " is larger than 1 GiB");
    }
    return new Cursor(name, window.slice((int) start, (int) length));
  }
}
