package jcollect.readers.binary.elf;

/** A section header, with the fields that the ELF specification gives it. */
record Section(
    String name,
    int type,
    long flags,
    long address,
    long fileOffset,
    long size,
    int link,
    long entrySize) {
  static final int SHT_SYMTAB = 2;
  static final int SHT_RELA = 4;
  static final int SHT_NOTE = 7;
  static final int SHT_NOBITS = 8;
  static final int SHT_DYNSYM = 11;

  private static final long SHF_EXECINSTR = 0x4;
  private static final long SHF_COMPRESSED = 0x800;

  boolean isCode() {
    return (flags & SHF_EXECINSTR) != 0;
  }

  boolean isCompressed() {
    return (flags & SHF_COMPRESSED) != 0;
  }
}
