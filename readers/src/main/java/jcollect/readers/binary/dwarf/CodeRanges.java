package jcollect.readers.binary.dwarf;

import static jcollect.readers.binary.dwarf.Dw.DW_AT_GNU_ranges_base;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_high_pc;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_low_pc;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_ranges;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_rnglists_base;

import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.RangeMap;

/**
 * Gathers the addresses of entries (DWARF 5, section 2.17). A linker that discards code leaves its
 * ranges at 0, 1 or -1, where a long one would cover live code; those start in no code section.
 */
final class CodeRanges {
  private static final int DW_RLE_end_of_list = 0;
  private static final int DW_RLE_base_addressx = 1;
  private static final int DW_RLE_startx_endx = 2;
  private static final int DW_RLE_startx_length = 3;
  private static final int DW_RLE_offset_pair = 4;
  private static final int DW_RLE_base_address = 5;
  private static final int DW_RLE_start_end = 6;
  private static final int DW_RLE_start_length = 7;

  /** Entries can share a list, so the input's size alone does not bound the work. */
  private static final int MAX_RANGES = 1 << 24;

  private final ElfFile binary;
  private final RangeMap.Builder map = new RangeMap.Builder();
  private int value;
  private int seen;

  CodeRanges(ElfFile binary) {
    this.binary = binary;
  }

  /** Maps an entry's code to a value, and tells whether it has any. */
  boolean add(Die die, int newValue) {
    value = newValue;
    int before = map.size();
    if (die.has(DW_AT_ranges)) {
      if (die.unit().encoding.version() == 5) {
        readRnglist(die);
      } else {
        readRanges(die);
      }
    } else if (die.has(DW_AT_low_pc) && die.has(DW_AT_high_pc)) {
      long low = die.address(DW_AT_low_pc);
      int form = die.form(DW_AT_high_pc);
      boolean absolute = form == Encoding.DW_FORM_addr || Encoding.isAddressIndex(form);
      add(low, die.address(DW_AT_high_pc) + (absolute ? 0 : low));
    }
    return map.size() > before;
  }

  RangeMap build() {
    return map.build();
  }

  private void add(long start, long end) {
    if (binary.isCode(start)) {
      map.add(start, end, value);
    }
  }

  private boolean count(Cursor in) {
    if (++seen > MAX_RANGES) {
      throw in.malformed("more than " + MAX_RANGES + " address ranges");
    }
    return true;
  }

  private void readRanges(Die die) {
    Unit unit = die.unit();
    Die top = unit.linked().root();
    long offset =
        die.number(DW_AT_ranges) + (unit.isSplit() ? top.number(DW_AT_GNU_ranges_base) : 0);
    Cursor in = unit.linked().sections.at(".debug_ranges", offset);
    int size = unit.encoding.addressSize();
    long base = top.address(DW_AT_low_pc);
    boolean live = true;
    while (count(in)) {
      long start = in.unsigned(size);
      long end = in.unsigned(size);
      if (start == 0 && end == 0) {
        return;
      } else if (start == -1L >>> (64 - 8 * size)) {
        base = end;
        live = base == 0 || binary.isCode(base);
      } else if (live) {
        add(base + start, base + end);
      }
    }
  }

  private void readRnglist(Die die) {
    Unit unit = die.unit();
    long offset = die.number(DW_AT_ranges);
    if (die.form(DW_AT_ranges) == Encoding.DW_FORM_rnglistx) {
      int width = unit.encoding.offsetSize();
      long table = unit.isSplit() ? 2L * width + 4 : unit.root().number(DW_AT_rnglists_base);
      offset = table + unit.sections.at(".debug_rnglists", table + offset * width).unsigned(width);
    }
    Cursor in = unit.sections.at(".debug_rnglists", offset);
    int size = unit.encoding.addressSize();
    long base = unit.linked().root().address(DW_AT_low_pc);
    boolean live = true;
    while (count(in)) {
      int kind = in.u8();
      switch (kind) {
        case DW_RLE_end_of_list -> {
          return;
        }
        case DW_RLE_base_addressx, DW_RLE_base_address -> {
          base = kind == DW_RLE_base_address ? in.unsigned(size) : unit.indexedAddress(in.uleb());
          live = binary.isCode(base);
        }
        case DW_RLE_startx_endx ->
            add(unit.indexedAddress(in.uleb()), unit.indexedAddress(in.uleb()));
        case DW_RLE_start_end -> add(in.unsigned(size), in.unsigned(size));
        case DW_RLE_startx_length, DW_RLE_start_length -> {
          long start =
              kind == DW_RLE_start_length ? in.unsigned(size) : unit.indexedAddress(in.uleb());
          add(start, start + in.uleb());
        }
        case DW_RLE_offset_pair -> {
          long start = base + in.uleb();
          long end = base + in.uleb();
          if (live) {
            add(start, end);
          }
        }
        default -> throw in.malformed("the unknown kind of range " + kind);
      }
    }
  }
}
