package jcollect.readers.binary.dwarf;

import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.RangeMap;

/** {@code .debug_aranges} (DWARF 5, section 6.1.2), which gcc writes and clang does not. */
final class AddressTable {
  private AddressTable() {}

  /**
   * Maps each address to the offset of its unit, counted down from {@link Integer#MAX_VALUE} so
   * that the first unit to claim an address has it.
   */
  static RangeMap read(Cursor section, ElfFile binary) {
    RangeMap.Builder map = new RangeMap.Builder();
    while (section.hasMore()) {
      int start = section.position();
      int offsetSize = Encoding.offsetSizeAt(section);
      Cursor in = Encoding.takeTable(section);
      int version = in.u16();
      long unit = in.unsigned(offsetSize);
      int size = in.u8();
      if (version != 2 || in.u8() != 0 || size == 0 || unit < 0 || unit > Integer.MAX_VALUE) {
        continue;
      }
      in.skip(Math.floorMod(start - in.position(), 2 * size));
      while (in.remaining() >= 2 * size) {
        long address = in.unsigned(size);
        long length = in.unsigned(size);
        if (binary.isCode(address)) {
          map.add(address, address + length, Integer.MAX_VALUE - (int) unit);
        }
      }
    }
    return map.build();
  }
}
