package jcollect.collector.trace;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;

/** On arm64 a jump covers one instruction, so nothing can lead into its middle. */
final class ArmEntries implements Entries {
  private static final int B = 0x1400_0000;

  private final ElfFile file;

  ArmEntries(ElfFile file) {
    this.file = file;
  }

  @Override
  public Patch divert(long address, long size) throws Untraceable {
    int word = file.loadedFrom(address).s32();
    Patch patch = new Patch(address);
    patch.expect(bytes(word));
    boolean testsABit = (word & 0x7e00_0000) == 0x3600_0000;
    if ((word & 0xfc00_0000) == B) {
      branch(patch, address + 4L * (word << 6 >> 6));
    } else if (testsABit
        || (word & 0x7e00_0000) == 0x3400_0000 // cbz, cbnz
        || (word & 0xff00_0000) == 0x5400_0000) { // b.cond
      int bits = testsABit ? 14 : 19;
      patch.emit(bytes((word & ~(((1 << bits) - 1) << 5)) | (2 << 5)));
      branch(patch, address + 4);
      branch(patch, address + 4L * (word << (27 - bits) >> (32 - bits)));
    } else if ((word & 0x9f00_0000) == 0x9000_0000) { // adrp
      long pages = ((long) (word << 8 >> 13) << 2) | (word >>> 29 & 3);
      patch.emit(bytes(word & 0x9f00_001f));
      patch.fix(Patch.Fixup.ARM_PAGE, 4, 4, (address & ~0xfffL) + (pages << 12));
      branch(patch, address + 4);
    } else if ((word & 0x9f00_0000) == 0x1000_0000 // adr
        || (word & 0x3b00_0000) == 0x1800_0000 // ldr of a literal
        || word >>> 26 == 0x25 // bl
        || (word & 0xfeff_f000) == 0xd63f_0000) { // blr
      throw new Untraceable("its first instruction cannot be moved", Untraceable.REBUILD);
    } else {
      patch.emit(bytes(word));
      branch(patch, address + 4);
    }
    return patch;
  }

  @Override
  public List<Long> targets(long address, long size, boolean calls) {
    List<Long> targets = new ArrayList<>();
    Cursor code = file.loadedFrom(address);
    for (long at = 0; at + 4 <= size && code.remaining() >= 4; at += 4) {
      int word = code.s32();
      long target = at + 4L * (word << 6 >> 6);
      if (word >>> 26 == (calls ? 0x25 : 0x05) && (calls || target < 0 || target >= size)) {
        targets.add(address + target);
      }
    }
    return targets;
  }

  private static void branch(Patch patch, long target) {
    patch.emit(bytes(B));
    patch.fix(Patch.Fixup.ARM_BRANCH, 4, 4, target);
  }

  private static byte[] bytes(int word) {
    return ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(word).array();
  }
}
