package jcollect.collector.hazard;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;

/** Matches each word against the encodings of the Arm Architecture Reference Manual, C4. */
final class Arm64Scan implements Scan {
  private record Encoding(int mask, int bits, Effect effect, String extension) {}

  private static final List<Encoding> ENCODINGS =
      List.of(
          new Encoding(0x1e000000, 0x04000000, Effect.SVE, ""),
          new Encoding(0x9e000000, 0x80000000, Effect.SVE, ""),
          new Encoding(0xffffffe0, 0xd51b4400, Effect.FP_ENVIRONMENT, "msr fpcr"),
          new Encoding(0xffffffe0, 0xd53b4420, Effect.FP_ENVIRONMENT, "mrs fpsr"),
          new Encoding(0xfffff000, 0xd5380000, Effect.CPUID, "mrs"),
          newer(0x3ffffc00, 0x38bfc000, "RCpc"),
          newer(0x3f200c00, 0x19000000, "RCpc"),
          newer(0x3b200c00, 0x19000400, "memory copy"),
          newer(0xfffffbff, 0xd65f0bff, "pointer authentication"),
          newer(0xfffffc00, 0x1e7e0000, "FJCVTZS"),
          newer(0xffbe7c00, 0x1e284000, "FRINT32 or FRINT64"),
          newer(0xff000000, 0xce000000, "SHA3, SHA512, SM3 or SM4"),
          newer(0x9f20f400, 0x0e009400, "dot product"),
          newer(0x9f00f400, 0x0f00e000, "dot product"),
          newer(0x9f20f400, 0x0e00a400, "matrix product"),
          newer(0xbf20c400, 0x2e00c400, "complex or BF16 arithmetic"),
          newer(0xbf009400, 0x2f001000, "complex arithmetic"),
          newer(0x9f60c400, 0x0e400400, "half-precision arithmetic"),
          newer(0xffe00c00, 0x1ee00800, "half-precision arithmetic"),
          newer(0xffc00000, 0x1fc00000, "half-precision arithmetic"));

  /** By a word's highest byte, the encodings that it could match. */
  private static final Encoding[][] BY_TOP = new Encoding[256][];

  static {
    for (int top = 0; top < BY_TOP.length; top++) {
      int word = top << 24;
      BY_TOP[top] =
          ENCODINGS.stream()
              .filter(encoding -> ((word ^ encoding.bits()) & encoding.mask()) >>> 24 == 0)
              .toArray(Encoding[]::new);
    }
  }

  private final ElfFile file;

  Arm64Scan(ElfFile file) {
    this.file = file;
  }

  private static Encoding newer(int mask, int bits, String extension) {
    return new Encoding(mask, bits, Effect.NEWER_INSTRUCTION, extension);
  }

  @Override
  public boolean find(long start, long end, Predicate<Sighting> taken) {
    for (Cursor code = file.code(start, end); code.remaining() >= 4; ) {
      long address = start + code.position();
      int word = code.s32();
      for (Encoding encoding : BY_TOP[word >>> 24]) {
        if ((word & encoding.mask()) == encoding.bits()
            && taken.test(new Sighting(address, encoding.effect(), encoding.extension()))) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public boolean findUses(long start, long end, long[] targets, Use taken) {
    for (Cursor code = file.code(start, end); code.remaining() >= 4; ) {
      long address = start + code.position();
      int word = code.s32();
      long target = address + (word << 6 >> 4);
      if ((word & 0x7c000000) == 0x14000000 // b, bl
          && Arrays.binarySearch(targets, target) >= 0
          && taken.test(address, target)) {
        return true;
      }
    }
    return false;
  }
}
