package jcollect.binary.symbols;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import jcollect.binary.elf.Cursor;
import jcollect.binary.elf.ElfFile;

/**
 * Finds x86-64 and arm64 code that calls given routines or takes their addresses. It matches bit
 * patterns without decoding, so a caller must confirm each find by other means.
 */
final class CodeReferences {
  private static final int OPERAND_BYTES = 4;

  private final LongObjectHashMap<LongArrayList> sitesByTarget = new LongObjectHashMap<>();

  /** The page that {@code adrp} last put in each register. */
  private final long[] pages = new long[32];

  void watch(long target) {
    sitesByTarget.put(target, new LongArrayList());
  }

  long[] sitesOf(long target) {
    LongArrayList sites = sitesByTarget.get(target);
    return sites == null ? new long[0] : sites.toArray();
  }

  /** Searches a stretch of code. Stretches must come in order of address. */
  void scan(ElfFile binary, long start, long end) {
    Cursor in = binary.code(start, end);
    if (binary.machine() == ElfFile.EM_X86_64) {
      int window = 0;
      while (in.hasMore()) {
        window = window >>> 8 | in.u8() << 24;
        long next = start + in.position();
        if (in.position() > OPERAND_BYTES) {
          note(next + window, next - 1);
          note(window, next - 1);
        }
      }
    } else if (binary.machine() == ElfFile.EM_AARCH64) {
      while (in.remaining() >= 4) {
        arm64(start + in.position(), in.s32());
      }
    }
  }

  private void arm64(long address, int word) {
    int relative = (word << 8 >> 13 << 2) | (word >> 29 & 3);
    if ((word & 0x9f000000) == 0x90000000) { // adrp
      pages[word & 31] = (address & ~0xfffL) + ((long) relative << 12);
    } else if ((word & 0x9f000000) == 0x10000000) { // adr
      note(address + relative, address);
    } else if ((word & 0xffc00000) == 0x91000000) { // add
      note(pages[word >> 5 & 31] + (word >> 10 & 0xfff), address);
    } else if ((word & 0x7c000000) == 0x14000000) { // b, bl
      note(address + (word << 6 >> 4), address);
    }
  }

  private void note(long target, long site) {
    LongArrayList sites = sitesByTarget.get(target);
    if (sites != null) {
      sites.add(site);
    }
  }
}
