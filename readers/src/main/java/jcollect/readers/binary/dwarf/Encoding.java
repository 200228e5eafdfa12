package jcollect.readers.binary.dwarf;

import jcollect.readers.binary.elf.Cursor;

/** How a unit or a line table writes attribute values (DWARF 5, section 7.5.6). */
record Encoding(int version, int offsetSize, int addressSize) {
  static final int DW_FORM_addr = 0x01;
  static final int DW_FORM_block2 = 0x03;
  static final int DW_FORM_block4 = 0x04;
  static final int DW_FORM_data2 = 0x05;
  static final int DW_FORM_data4 = 0x06;
  static final int DW_FORM_data8 = 0x07;
  static final int DW_FORM_string = 0x08;
  static final int DW_FORM_block = 0x09;
  static final int DW_FORM_block1 = 0x0a;
  static final int DW_FORM_data1 = 0x0b;
  static final int DW_FORM_flag = 0x0c;
  static final int DW_FORM_sdata = 0x0d;
  static final int DW_FORM_strp = 0x0e;
  static final int DW_FORM_udata = 0x0f;
  static final int DW_FORM_ref_addr = 0x10;
  static final int DW_FORM_ref1 = 0x11;
  static final int DW_FORM_ref2 = 0x12;
  static final int DW_FORM_ref4 = 0x13;
  static final int DW_FORM_ref8 = 0x14;
  static final int DW_FORM_ref_udata = 0x15;
  static final int DW_FORM_indirect = 0x16;
  static final int DW_FORM_sec_offset = 0x17;
  static final int DW_FORM_exprloc = 0x18;
  static final int DW_FORM_flag_present = 0x19;
  static final int DW_FORM_strx = 0x1a;
  static final int DW_FORM_addrx = 0x1b;
  static final int DW_FORM_ref_sup4 = 0x1c;
  static final int DW_FORM_strp_sup = 0x1d;
  static final int DW_FORM_data16 = 0x1e;
  static final int DW_FORM_line_strp = 0x1f;
  static final int DW_FORM_ref_sig8 = 0x20;
  static final int DW_FORM_implicit_const = 0x21;
  static final int DW_FORM_loclistx = 0x22;
  static final int DW_FORM_rnglistx = 0x23;
  static final int DW_FORM_ref_sup8 = 0x24;
  static final int DW_FORM_strx1 = 0x25;
  static final int DW_FORM_strx2 = 0x26;
  static final int DW_FORM_strx3 = 0x27;
  static final int DW_FORM_strx4 = 0x28;
  static final int DW_FORM_addrx1 = 0x29;
  static final int DW_FORM_addrx2 = 0x2a;
  static final int DW_FORM_addrx3 = 0x2b;
  static final int DW_FORM_addrx4 = 0x2c;
  static final int DW_FORM_GNU_addr_index = 0x1f01;
  static final int DW_FORM_GNU_str_index = 0x1f02;
  static final int DW_FORM_GNU_ref_alt = 0x1f20;
  static final int DW_FORM_GNU_strp_alt = 0x1f21;

  static final int VARIABLE = -1;

  /** The size of offsets in the table that starts here. */
  static int offsetSizeAt(Cursor in) {
    return in.at(in.position()).s32() == -1 ? 8 : 4;
  }

  /** Reads a table's length, and steps over the table to return its content. */
  static Cursor takeTable(Cursor in) {
    long length = in.u32();
    return in.take(length == 0xffffffffL ? in.u64() : length);
  }

  static int readVersion(Cursor in) {
    int version = in.u16();
    if (version < 2 || version > 5) {
      throw in.malformed("the unknown DWARF version " + version);
    }
    return version;
  }

  static boolean isAddressIndex(int form) {
    return form == DW_FORM_addrx
        || form == DW_FORM_GNU_addr_index
        || (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
  }

  /** The bytes that a value takes, or {@link #VARIABLE}. */
  int sizeOf(int form) {
    return switch (form) {
      case DW_FORM_flag_present, DW_FORM_implicit_const -> 0;
      case DW_FORM_data1, DW_FORM_flag, DW_FORM_ref1, DW_FORM_strx1, DW_FORM_addrx1 -> 1;
      case DW_FORM_data2, DW_FORM_ref2, DW_FORM_strx2, DW_FORM_addrx2 -> 2;
      case DW_FORM_strx3, DW_FORM_addrx3 -> 3;
      case DW_FORM_data4, DW_FORM_ref4, DW_FORM_ref_sup4, DW_FORM_strx4, DW_FORM_addrx4 -> 4;
      case DW_FORM_data8, DW_FORM_ref8, DW_FORM_ref_sig8, DW_FORM_ref_sup8 -> 8;
      case DW_FORM_data16 -> 16;
      case DW_FORM_addr -> addressSize;
      case DW_FORM_ref_addr -> version == 2 ? addressSize : offsetSize;
      case DW_FORM_strp,
          DW_FORM_sec_offset,
          DW_FORM_strp_sup,
          DW_FORM_line_strp,
          DW_FORM_GNU_ref_alt,
          DW_FORM_GNU_strp_alt ->
          offsetSize;
      default -> VARIABLE;
    };
  }

  /** Reads a value as a number. For a string or a block, that is the offset where it starts. */
  long read(Cursor in, int form) {
    int size = sizeOf(form);
    if (size == 0) {
      return 1;
    }
    if (size != VARIABLE && form != DW_FORM_data16) {
      return in.unsigned(size);
    }
    int start = in.position();
    switch (form) {
      case DW_FORM_udata,
          DW_FORM_ref_udata,
          DW_FORM_strx,
          DW_FORM_addrx,
          DW_FORM_loclistx,
          DW_FORM_rnglistx,
          DW_FORM_GNU_addr_index,
          DW_FORM_GNU_str_index -> {
        return in.uleb();
      }
      case DW_FORM_sdata -> {
        return in.sleb();
      }
      case DW_FORM_string -> in.skipString();
      case DW_FORM_data16 -> in.skip(16);
      case DW_FORM_block, DW_FORM_exprloc -> in.skip(in.uleb());
      case DW_FORM_block1 -> in.skip(in.u8());
      case DW_FORM_block2 -> in.skip(in.u16());
      case DW_FORM_block4 -> in.skip(in.u32());
      default -> throw in.malformed("the unknown form 0x" + Integer.toHexString(form));
    }
    return start;
  }
}
