package jcollect.readers.binary.unwind;

import com.carrotsearch.hppc.LongLongHashMap;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;

/** What a binary's machine code says of an address that is supposed to be a return address. */
final class CallSites {
  static final long NO_CALL = -1;
  static final long INDIRECT = -2;
  private static final int MAX_SEARCHED_BYTES = 1 << 20;
  private static final int MAX_CACHED = 1 << 16;

  private final ElfFile file;
  private final boolean arm;
  private final LongLongHashMap searches = new LongLongHashMap();

  CallSites(ElfFile file) {
    this.file = file;
    arm = file.machine() == ElfFile.EM_AARCH64;
  }

  /** Where the call that ends at this address goes; or {@link #INDIRECT}, or {@link #NO_CALL}. */
  long targetBefore(long returnAddress) {
    if (arm) {
      int word = instruction(returnAddress - 4);
      if (word >>> 26 == 0x25) { // bl
        return returnAddress - 4 + 4L * (word << 6 >> 6);
      }
      return (word & 0xfeff_f000) == 0xd63f_0000 ? INDIRECT : NO_CALL; // blr, signed or not
    }
    Cursor in = file.loadedFrom(returnAddress - 7);
    if (in.remaining() < 7) {
      return NO_CALL;
    }
    if (in.at(2).u8() == 0xe8 && file.spans(returnAddress + in.at(3).s32())) {
      return returnAddress + in.at(3).s32();
    }
    for (int at = 0; at <= 5; at++) {
      if (in.at(at).u8() == 0xff && (in.at(at + 1L).u8() & 0x38) == 0x10) {
        return INDIRECT;
      }
    }
    return NO_CALL;
  }

  /** Whether the code at an address is a stub that jumps to another module's routine. */
  boolean isStub(long address) {
    return file.isPlt(address);
  }

  /** The end of the first direct call, or else jump, from one routine into another; or 0. */
  long branch(Rule from, Rule to, boolean call) {
    long key = (from.start() << 32) ^ (to.start() << 1) ^ (call ? 1 : 0);
    if (!searches.containsKey(key)) {
      if (searches.size() == MAX_CACHED) {
        searches.clear();
      }
      searches.put(key, search(from, to, call));
    }
    return searches.get(key);
  }

  /** The 32 bits at an address, or 0. */
  int instruction(long address) {
    Cursor in = file.loadedFrom(address);
    return in.remaining() < 4 ? 0 : in.s32();
  }

  private long search(Rule from, Rule to, boolean call) {
    Cursor code = file.loadedFrom(from.start());
    long size = Math.min(Math.min(from.end() - from.start(), code.remaining()), MAX_SEARCHED_BYTES);
    for (long at = 0; at < size; at += arm ? 4 : 1) {
      Cursor in = code.at(at);
      long target = 0;
      if (arm && at + 4 <= size) {
        int word = in.s32();
        target = word >>> 26 == (call ? 0x25 : 0x05) ? at + 4L * (word << 6 >> 6) : 0;
      } else if (!arm && at + 2 <= size) {
        int op = in.u8();
        boolean near = call ? op == 0xe8 : op == 0xe9 || (op & 0xf0) == 0x80;
        if (near && at + 5 <= size) {
          target = at + 5 + in.s32();
        } else if (!call && op == 0xeb) {
          target = at + 2 + (byte) in.u8();
        }
      }
      target += from.start();
      if (call ? target == to.start() : target >= to.start() && target < to.end()) {
        return target == from.start() ? 0 : from.start() + in.position();
      }
    }
    return 0;
  }
}
