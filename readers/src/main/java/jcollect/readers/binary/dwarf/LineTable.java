package jcollect.readers.binary.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.RangeMap;
import org.jspecify.annotations.Nullable;

/** The rows of a unit's line program, in columns. */
final class LineTable extends LineProgram {

  private final LineHeader header;
  private final LongArrayList addresses = new LongArrayList();
  private final IntArrayList files = new IntArrayList();
  private final IntArrayList lines = new IntArrayList();
  private final IntArrayList columns = new IntArrayList();

  /** Sequence i has the rows from element i up to element i + 1. */
  private final IntArrayList firstRows = IntArrayList.from(0);

  private final RangeMap sequences;
  private final ElfFile binary;
  private RangeMap.Builder map = new RangeMap.Builder();
  private int first;

  LineTable(LineHeader header, ElfFile binary) {
    this.header = header;
    this.binary = binary;
    run(header);
    addresses.trimToSize();
    files.trimToSize();
    lines.trimToSize();
    columns.trimToSize();
    sequences = map.build();
    map = new RangeMap.Builder();
  }

  /** The position of an address, within the given innermost scope; null if no row covers it. */
  @Nullable Position at(long address, @Nullable Die scope) {
    int sequence = sequences.get(address);
    if (sequence == RangeMap.NONE) {
      return null;
    }
    int start = firstRows.get(sequence);
    int found = Arrays.binarySearch(addresses.buffer, start, firstRows.get(sequence + 1), address);
    int row = found >= 0 ? found : Math.max(start, -found - 2);
    return Position.of(scope, header.path(files.get(row)), lines.get(row), columns.get(row));
  }

  /** The addresses in a range at which rows begin, the first of them taken as the range's start. */
  long[] rowsIn(long start, long end) {
    LongArrayList found = LongArrayList.from(start);
    int sequence = sequences.get(start);
    if (sequence != RangeMap.NONE) {
      int last = firstRows.get(sequence + 1);
      int at = Arrays.binarySearch(addresses.buffer, firstRows.get(sequence), last, start);
      for (int row = at >= 0 ? at + 1 : -at - 1; row < last && addresses.get(row) < end; row++) {
        if (addresses.get(row) > found.get(found.size() - 1)) {
          found.add(addresses.get(row));
        }
      }
    }
    return found.toArray();
  }

  long[] addressesOf(String file, int line) {
    LongArrayList found = new LongArrayList();
    for (int row = 0; row < lines.size(); row++) {
      if (lines.get(row) == line && header.path(files.get(row)).equals(file)) {
        found.add(addresses.get(row));
      }
    }
    return found.toArray();
  }

  long heapBytes() {
    return 20L * addresses.size() + 4L * firstRows.size() + sequences.heapBytes();
  }

  @Override
  void endSequence(long end) {
    // The linker leaves the sequences of discarded code at 0 or -1.
    if (addresses.size() > first && binary.isCode(addresses.get(first))) {
      map.add(addresses.get(first), end, firstRows.size() - 1);
      first = addresses.size();
      firstRows.add(first);
    } else {
      truncate(first);
    }
  }

  @Override
  void row(long address, int file, int line, int column) {
    int last = addresses.size() - 1;
    // Of several rows at one address, only the last covers any code.
    if (last >= first && addresses.get(last) == address) {
      truncate(last);
    }
    addresses.add(address);
    files.add(file);
    lines.add(line);
    columns.add(column);
  }

  private void truncate(int rows) {
    addresses.elementsCount = rows;
    files.elementsCount = rows;
    lines.elementsCount = rows;
    columns.elementsCount = rows;
  }
}
