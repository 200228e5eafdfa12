package jcollect.collector.hazard;

import java.util.function.Predicate;
import jcollect.readers.binary.elf.ElfFile;

/** Searches one file's machine code. */
interface Scan {
  static Scan of(ElfFile file) {
    return file.machine() == ElfFile.EM_AARCH64 ? new Arm64Scan(file) : new X86Scan(file);
  }

  /** Offers what lies in part of a section, in order, and returns true as soon as one is taken. */
  boolean find(long start, long end, Predicate<Sighting> taken);

  /** Likewise offers the places that call or address one of some sorted targets. */
  boolean findUses(long start, long end, long[] targets, Use taken);

  interface Use {
    boolean test(long place, long target);
  }
}
