package jcollect.readers.binary.dwarf;

import java.util.Arrays;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.Malformed;
import org.jspecify.annotations.Nullable;

/**
 * The lines of some addresses, from one pass over {@code .debug_line}. It leaves {@code
 * .debug_info} alone, which is ten times as large, and so knows of no inlined call.
 */
final class LineScan extends LineProgram {
  private final Sections sections;
  private final long[] addresses;
  private final @Nullable Position[] positions;
  private LineHeader header = LineHeader.NONE;

  /** The first of the addresses that the sequence has not passed; -1 before its first row. */
  private int next = -1;

  private long nextAddress = Long.MIN_VALUE;
  private int file;
  private int line;
  private int column;

  /** Takes the addresses in order. */
  LineScan(Sections sections, long[] addresses) {
    this.sections = sections;
    this.addresses = addresses;
    positions = new Position[addresses.length];
    try {
      for (Cursor in = sections.at(".debug_line", 0); in.hasMore(); ) {
        header = new LineHeader(sections, in);
        run(header);
      }
    } catch (Malformed e) {
      sections.owner.damaged(sections.file, e);
    }
  }

  @Nullable Position at(long address) {
    int index = Arrays.binarySearch(addresses, address);
    return index < 0 ? null : positions[index];
  }

  @Override
  void row(long address, int newFile, int newLine, int newColumn) {
    if (address > nextAddress) {
      advanceTo(address);
    }
    file = newFile;
    line = newLine;
    column = newColumn;
  }

  @Override
  void endSequence(long address) {
    advanceTo(address);
    next = -1;
    nextAddress = Long.MIN_VALUE;
  }

  private void advanceTo(long address) {
    if (next < 0) {
      int found = Arrays.binarySearch(addresses, address);
      // The linker leaves the sequences of discarded code at 0 or -1.
      next =
          !sections.owner.binary.isCode(address)
              ? addresses.length
              : found >= 0 ? found : -found - 1;
    }
    for (; next < addresses.length && addresses[next] < address; next++) {
      // Units that each compiled an inline routine may all claim it; the linker kept the first.
      if (positions[next] == null) {
        positions[next] = Position.of(null, header.path(file), line, column);
      }
    }
    nextAddress = next < addresses.length ? addresses[next] : Long.MAX_VALUE;
  }
}
