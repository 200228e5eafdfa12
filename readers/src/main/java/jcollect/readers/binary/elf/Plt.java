package jcollect.readers.binary.elf;

import com.carrotsearch.hppc.LongObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Names the stubs through which x86-64 and arm64 code calls other modules. Linkers order and size
 * stubs as they please, so each is decoded to the slot it jumps through, whose relocation names it.
 */
public final class Plt {
  private static final int RELA_BYTES = 24;
  private static final int R_X86_64_GLOB_DAT = 6;
  private static final int R_X86_64_JUMP_SLOT = 7;
  private static final int R_X86_64_IRELATIVE = 37;
  private static final int R_AARCH64_JUMP_SLOT = 1026;
  private static final int R_AARCH64_IRELATIVE = 1032;
  private static final int ENDBR64 = 0xfa1e0ff3;
  private static final int BTI_C = 0xd503245f;
  private static final int BR_X17 = 0xd61f0220;

  private final ElfFile file;
  private final SymbolTable symbols;
  private @Nullable LongObjectHashMap<String> namesBySlot;

  public Plt(ElfFile file, SymbolTable symbols) {
    this.file = file;
    this.symbols = symbols;
  }

  /** The symbol that the stub at an address leads to, or empty. */
  public String targetAt(long address) {
    Section section = file.codeSectionAt(address);
    if (section == null
        || file.wordSize() != 8
        || !(section.name().startsWith(".plt") || section.name().equals(".iplt"))) {
      return "";
    }
    long slot =
        switch (file.machine()) {
          case ElfFile.EM_X86_64 -> x86Slot(section, address);
          case ElfFile.EM_AARCH64 -> arm64Slot(section, address);
          default -> -1;
        };
    return slot < 0 ? "" : namesBySlot().getOrDefault(slot, "");
  }

  private String nameAt(long address) {
    CodeSymbol symbol = symbols.at(address);
    return symbol == null ? "" : symbol.name();
  }

  private long x86Slot(Section section, long address) {
    // A stub of 8 bytes is a jump and a two-byte no-op.
    Cursor first = file.code(section.address(), section.address() + 8);
    boolean small =
        first.remaining() == 8 && (first.u64() & 0xffff00000000ffffL) == 0x90660000000025ffL;
    long size = small || section.entrySize() == 8 ? 8 : 16;
    long start = address - (address - section.address()) % size;
    Cursor in = file.code(start, start + size);
    if (in.remaining() < size) {
      return -1;
    }
    in.skip(in.at(0).s32() == ENDBR64 ? 4 : 0);
    int opcode = in.u8();
    if (opcode == 0x68) { // With IBT, the lazy half of a stub pushes its relocation's index.
      long offset = in.u32() * RELA_BYTES;
      Cursor relocations = file.read(".rela.plt");
      return offset < relocations.remaining() ? relocations.at(offset).u64() : -1;
    }
    if (opcode == 0xf2) { // bnd
      opcode = in.u8();
    }
    if (opcode != 0xff || in.u8() != 0x25) { // jmp *disp32(%rip)
      return -1;
    }
    int displacement = in.s32();
    return start + in.position() + displacement;
  }

  /** A stub is: [bti c;] adrp x16, page; ldr x17, [x16, offset]; add; [autia1716;] br x17. */
  private long arm64Slot(Section section, long address) {
    long here = address & ~3L;
    long at = instruction(here) == BTI_C ? here + 4 : here;
    for (; at >= section.address() && at > here - 20; at -= 4) {
      int word = instruction(at);
      if (word == BR_X17 && at < here) {
        break;
      }
      int load = instruction(at + 4);
      if ((word & 0x9f00001f) == 0x90000010 && (load & 0xffc003ff) == 0xf9400211) {
        int pages = (word << 8 >> 13 << 2) | (word >> 29 & 3);
        return (at & ~0xfffL) + ((long) pages << 12) + (load >> 10 & 0xfff) * 8L;
      }
    }
    return -1;
  }

  private int instruction(long address) {
    Cursor in = file.code(address, address + 4);
    return in.remaining() == 4 ? in.s32() : 0;
  }

  private LongObjectHashMap<String> namesBySlot() {
    if (namesBySlot == null) {
      namesBySlot = new LongObjectHashMap<>();
      for (Section section : file.sections()) {
        if (section.type() == Section.SHT_RELA && section.address() != 0) {
          readRelocations(section, namesBySlot);
        }
      }
    }
    return namesBySlot;
  }

  private void readRelocations(Section section, LongObjectHashMap<String> names) {
    Cursor in = file.read(section);
    Section table = file.linkedTo(section);
    Cursor entries = file.read(table);
    Cursor strings = file.read(file.linkedTo(table));
    while (in.remaining() >= RELA_BYTES) {
      long slot = in.u64();
      int type = in.s32();
      long symbol = in.u32();
      long addend = in.u64();
      switch (type) {
        case R_X86_64_IRELATIVE, R_AARCH64_IRELATIVE -> names.put(slot, nameAt(addend));
        case R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT, R_AARCH64_JUMP_SLOT ->
            names.put(slot, strings.at(entries.at(symbol * 24).u32()).string());
        default -> {}
      }
    }
  }
}
