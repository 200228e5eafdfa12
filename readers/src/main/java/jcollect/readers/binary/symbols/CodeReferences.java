package jcollect.readers.binary.symbols;

import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;

/**
 * Finds x86-64 and arm64 code that calls, jumps to or takes an address. It matches bit patterns
 * without decoding, so a find counts only if its target is one that was expected.
 */
final class CodeReferences {
  enum Kind {
    CALL,
    JUMP,
    CONDITIONAL_JUMP,
    ADDRESS
  }

  /** Takes a reference, and the last byte of the instruction that makes it. */
  interface Visitor {
    void visit(Kind kind, long target, long site);
  }

  private CodeReferences() {}

  static void scan(ElfFile binary, long start, long end, Visitor visitor) {
    Cursor in = binary.code(start, end).forScanning();
    if (binary.machine() == ElfFile.EM_X86_64) {
      x86(in, start, !binary.spans(0), visitor);
    } else if (binary.machine() == ElfFile.EM_AARCH64) {
      arm64(in, start, visitor);
    }
  }

  /** Where the jump that ends a stretch of code leads, or -1 if it ends otherwise. */
  static long finalJump(ElfFile binary, long start, long end) {
    long[] found = {-1};
    int longest = binary.machine() == ElfFile.EM_X86_64 ? 5 : 4;
    scan(
        binary,
        Math.max(start, end - longest),
        end,
        (kind, target, site) -> {
          if (kind == Kind.JUMP && site == end - 1) {
            found[0] = target;
          }
        });
    return found[0];
  }

  private static void x86(Cursor in, long start, boolean hasFixedAddresses, Visitor visitor) {
    for (long window = 0; in.hasMore(); ) {
      window = window >>> 8 | (long) in.u8() << 56;
      long next = start + in.position();
      int operand = (int) (window >> 32);
      int before = (int) (window >> 24) & 0xff;
      if ((window >> 48 & 0xff) == 0xeb) {
        visitor.visit(Kind.JUMP, next + (window >> 56), next - 1);
      }
      if (before == 0xe8 || before == 0xe9) {
        visitor.visit(before == 0xe8 ? Kind.CALL : Kind.JUMP, next + operand, next - 1);
      } else if ((window >> 16 & 0xf0ff) == 0x800f) {
        visitor.visit(Kind.CONDITIONAL_JUMP, next + operand, next - 1);
      } else if ((before & 0xc7) == 0x05) { // relative to rip
        visitor.visit(Kind.ADDRESS, next + operand, next - 1);
      } else if (hasFixedAddresses) {
        visitor.visit(Kind.ADDRESS, operand, next - 1);
      }
    }
  }

  private static void arm64(Cursor in, long start, Visitor visitor) {
    long[] pages = new long[32]; // What adrp last put in each register.
    while (in.remaining() >= 4) {
      long address = start + in.position();
      int word = in.s32();
      int relative = (word << 8 >> 13 << 2) | (word >> 29 & 3);
      if ((word & 0x9f000000) == 0x90000000) { // adrp
        pages[word & 31] = (address & ~0xfffL) + ((long) relative << 12);
      } else if ((word & 0x9f000000) == 0x10000000) { // adr
        visitor.visit(Kind.ADDRESS, address + relative, address + 3);
      } else if ((word & 0xffc00000) == 0x91000000) { // add
        visitor.visit(Kind.ADDRESS, pages[word >> 5 & 31] + (word >> 10 & 0xfff), address + 3);
      } else if ((word & 0x7c000000) == 0x14000000) { // b, bl
        visitor.visit(word < 0 ? Kind.CALL : Kind.JUMP, address + (word << 6 >> 4), address + 3);
      }
    }
  }
}
