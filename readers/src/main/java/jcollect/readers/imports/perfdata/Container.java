package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.Input;

/** The frame of a recording, as a file or a pipe: reads its header, and finds its records. */
final class Container {
  private static final int PIPE_HEADER_BYTES = 16;
  private static final int OLDEST_HEADER_BYTES = 72;
  private static final int FILE_HEADER_BYTES = 104;
  private static final int MAX_SECTION_BYTES = 64 << 20;

  final ByteOrder order;
  final long recordsStart;
  final long recordsEnd;

  /** Whether it is the header of a folder, whose other files have the samples. */
  final boolean hasThreadFiles;

  private final Input input;
  private final long size;
  private final Destination to;
  private long budget = 4L * MAX_SECTION_BYTES;

  /** Throws {@link Damaged} if the events cannot be read. */
  Container(Input input, Header header, Destination to) throws IOException {
    this.input = input;
    this.to = to;
    size = input.size();
    order = input.head().startsWith("PERF") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    long headerBytes = section(0, PIPE_HEADER_BYTES).getLong(8);
    if (headerBytes == PIPE_HEADER_BYTES) {
      recordsStart = PIPE_HEADER_BYTES;
      recordsEnd = size;
      hasThreadFiles = false;
      return;
    }
    if (headerBytes < OLDEST_HEADER_BYTES) {
      throw new Damaged("its header has an impossible size");
    }
    ByteBuffer top =
        section(0, headerBytes < FILE_HEADER_BYTES ? OLDEST_HEADER_BYTES : FILE_HEADER_BYTES);
    readEvents(section(top.getLong(24), top.getLong(32)), top.getLong(16), header);
    hasThreadFiles =
        top.limit() == FILE_HEADER_BYTES
            && (top.getLong(72) & (1L << Header.HEADER_DIR_FORMAT)) != 0;
    recordsStart = top.getLong(40);
    long length = top.getLong(48);
    if (recordsStart < OLDEST_HEADER_BYTES || recordsStart > size) {
      throw new Damaged("it ends before its samples begin");
    }
    boolean whole = length > 0 && length <= size - recordsStart;
    recordsEnd = whole ? recordsStart + length : size;
    if (!whole) {
      to.add(
          Diagnostic.partial(
              (length == 0
                      ? "perf was killed or is still writing (the file's data size is 0)"
                      : "The file is cut short at byte " + size + ", within its samples")
                  + ", so the end of the run is missing, and with it the build IDs and the"
                  + " machine's description."));
    } else if (top.limit() == FILE_HEADER_BYTES) {
      readFeatures(
          BitSet.valueOf(
              new long[] {top.getLong(72), top.getLong(80), top.getLong(88), top.getLong(96)}),
          header);
    }
  }

  private void readEvents(ByteBuffer attrs, long eachBytes, Header header) throws IOException {
    if (eachBytes < Attr.SMALLEST_BYTES + 16 || attrs.limit() % eachBytes != 0) {
      throw new Damaged("its table of events has an impossible size");
    }
    while (attrs.hasRemaining()) {
      header.addEvent(
          Header.take(attrs, eachBytes - 16), section(attrs.getLong(), attrs.getLong()));
    }
  }

  private void readFeatures(BitSet features, Header header) throws IOException {
    long entry = recordsEnd;
    for (int feature = features.nextSetBit(0);
        feature >= 0;
        feature = features.nextSetBit(feature + 1)) {
      try {
        ByteBuffer place = section(entry, 16);
        if (place.getLong(0) + place.getLong(8) > size) {
          throw new Damaged("a section lies beyond the end");
        }
        if (Header.reads(feature) && place.getLong(8) > 0) {
          header.addFeature(feature, section(place.getLong(0), place.getLong(8)));
        }
      } catch (Damaged
          | BufferUnderflowException
          | IndexOutOfBoundsException
          | IllegalArgumentException e) {
        to.add(
            Diagnostic.partial(
                "What follows the samples is damaged or cut short, so build IDs, events' names or"
                    + " the machine's description may be missing."));
      }
      entry += 16;
    }
  }

  private ByteBuffer section(long offset, long length) throws IOException {
    if (offset < 0 || length < 0 || offset > size || length > size - offset) {
      throw new Damaged("it ends at byte " + size + ", before all that its header describes");
    }
    budget -= length;
    if (length > MAX_SECTION_BYTES || budget < 0) {
      throw new Damaged("a part of its header is over the limit of 64 MiB");
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) length).order(order);
    input.read(bytes, offset);
    return bytes.flip();
  }
}
