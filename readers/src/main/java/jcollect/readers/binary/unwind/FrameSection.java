package jcollect.readers.binary.unwind;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import jcollect.readers.binary.elf.Cursor;
import org.jspecify.annotations.Nullable;

/** The entries of {@code .eh_frame} (Linux Standard Base, 10.6) or of {@code .debug_frame}. */
final class FrameSection {
  private static final int DW_EH_PE_pcrel = 0x10;
  private static final int DW_EH_PE_datarel_sdata4 = 0x3b;
  private static final int TABLE_ENTRY_BYTES = 8;

  private final Cursor bytes;
  private final long address;
  private final boolean forExceptions;
  private final IntObjectHashMap<Cie> cies = new IntObjectHashMap<>();

  /** The sorted table of {@code .eh_frame_hdr}. Without one, the section is scanned once. */
  private @Nullable Cursor table;

  private long tableBase;
  private final LongArrayList scannedStarts = new LongArrayList();
  private final IntArrayList scannedOffsets = new IntArrayList();
  private int @Nullable [] scannedOrder;

  /** What the entries of many routines have in common. */
  record Cie(
      long codeFactor,
      long dataFactor,
      int returnRegister,
      int pointerEncoding,
      boolean augmented,
      boolean signal,
      Cursor instructions) {}

  /** The entry of one stretch of code. */
  record Fde(Cie cie, long start, long end, Cursor instructions) {}

  /** Takes the section's bytes, from position 0, and the address at which they are loaded. */
  FrameSection(Cursor bytes, long address, boolean forExceptions) {
    this.bytes = bytes;
    this.address = address;
    this.forExceptions = forExceptions;
  }

  /** The address of {@code .eh_frame}, as its header gives it. */
  static long addressIn(Cursor header, long headerAddress) {
    return pointer(header.at(4), header.at(1).u8(), headerAddress);
  }

  void useTableOf(Cursor header, long headerAddress) {
    if (header.at(3).u8() == DW_EH_PE_datarel_sdata4) {
      Cursor in = header.at(4);
      pointer(in, header.at(1).u8(), headerAddress);
      table = in.take(TABLE_ENTRY_BYTES * pointer(in, header.at(2).u8(), headerAddress));
      tableBase = headerAddress;
    }
  }

  @Nullable Fde find(long code) {
    int low = 0;
    int high = table != null ? table.remaining() / TABLE_ENTRY_BYTES : order().length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if ((table != null ? inTable(table, middle, 0) : scannedStarts.get(order()[middle]))
          <= code) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low == 0) {
      return null;
    }
    long offset =
        table != null ? inTable(table, low - 1, 4) - address : scannedOffsets.get(order()[low - 1]);
    Fde fde = read(bytes.at(offset));
    return fde != null && code >= fde.start() && code < fde.end() ? fde : null;
  }

  private long inTable(Cursor entries, int index, int field) {
    return tableBase
        + entries.at(entries.position() + (long) TABLE_ENTRY_BYTES * index + field).s32();
  }

  private int[] order() {
    if (scannedOrder == null) {
      scannedOrder = new int[0]; // Stands if the section is damaged.
      Cursor in = bytes.at(0);
      while (in.remaining() >= 4 && in.at(in.position()).s32() != 0) {
        int offset = in.position();
        Fde fde = read(in);
        if (fde != null && fde.start() != 0 && fde.end() > fde.start()) {
          scannedStarts.add(fde.start());
          scannedOffsets.add(offset);
        }
      }
      scannedOrder =
          IndirectSort.mergesort(
              0,
              scannedStarts.size(),
              (a, b) -> Long.compare(scannedStarts.get(a), scannedStarts.get(b)));
    }
    return scannedOrder;
  }

  /** Steps over one entry, and returns it unless it is a CIE. */
  private @Nullable Fde read(Cursor section) {
    long length = section.u32();
    boolean wide = length == 0xffff_ffffL;
    Cursor in = section.take(wide ? section.u64() : length);
    int idAt = in.position();
    long id = wide && !forExceptions ? in.u64() : in.s32();
    if (id == (forExceptions ? 0 : -1)) {
      return null;
    }
    Cie cie = cie(forExceptions ? idAt - id : id);
    long start = pointer(in, cie.pointerEncoding(), address);
    long size = pointer(in, cie.pointerEncoding() & 0xf, address);
    in.skip(cie.augmented() ? in.uleb() : 0);
    return new Fde(cie, start, start + size, in);
  }

  private Cie cie(long offset) {
    Cursor section = bytes.at(offset);
    Cie known = cies.get((int) offset);
    if (known != null) {
      return known;
    }
    long length = section.u32();
    boolean wide = length == 0xffff_ffffL;
    Cursor in = section.take(wide ? section.u64() : length);
    in.skip(wide && !forExceptions ? 8 : 4);
    int version = in.u8();
    String augmentation = in.string();
    in.skip(version >= 4 ? 2 : 0);
    long codeFactor = in.uleb();
    long dataFactor = in.sleb();
    long returnRegister = version == 1 ? in.u8() : in.uleb();
    if (returnRegister < 0 || returnRegister >= Registers.COUNT) {
      throw in.malformed("an unknown register for return addresses");
    }
    int encoding = 0;
    boolean augmented = augmentation.startsWith("z");
    Cursor data = in.take(augmented ? in.uleb() : 0);
    for (int i = 1; augmented && i < augmentation.length(); i++) {
      switch (augmentation.charAt(i)) {
        case 'R' -> encoding = data.u8();
        case 'L' -> data.skip(1);
        case 'P' -> pointer(data, data.u8(), address);
        default -> {}
      }
    }
    Cie cie =
        new Cie(
            codeFactor,
            dataFactor,
            (int) returnRegister,
            encoding,
            augmented,
            augmentation.contains("S"),
            in);
    cies.put((int) offset, cie);
    return cie;
  }

  private static long pointer(Cursor in, int encoding, long addressOfZero) {
    long base = (encoding & 0x70) == DW_EH_PE_pcrel ? addressOfZero + in.position() : 0;
    return base
        + switch (encoding & 0xf) {
          case 0x0, 0x4, 0xc -> in.u64();
          case 0x1 -> in.uleb();
          case 0x2 -> in.u16();
          case 0x3 -> in.u32();
          case 0x9 -> in.sleb();
          case 0xa -> (short) in.u16();
          case 0xb -> in.s32();
          default -> throw in.malformed("an unknown pointer encoding");
        };
  }
}
