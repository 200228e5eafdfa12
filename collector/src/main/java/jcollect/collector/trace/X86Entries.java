package jcollect.collector.trace;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.Decoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.unwind.CallFrames;

/**
 * On x86-64 a jump covers five bytes, so nothing may lead to the last four of them. Where that
 * cannot be, a jump of two bytes leads to one of five in some padding nearby.
 */
final class X86Entries implements Entries {
  private static final int JUMP_BYTES = 5;
  private static final int SHORT_JUMP_BYTES = 2;
  private static final int LONGEST_INSTRUCTION = 15;
  private static final int SHORT_REACH = 130;
  private static final int SCAN_BYTES = 1 << 20;

  private final ElfFile file;
  private final CallFrames frames;

  /** Of the addresses just after the entries, those that a far jump may lead to. */
  private final LongHashSet jumpedTo = new LongHashSet();

  /** The bytes that some jump of ours covers. */
  private final LongHashSet taken = new LongHashSet();

  /** Takes the entries to check against all the code, which hand-written routines may share. */
  X86Entries(ElfFile file, CallFrames frames, List<Long> entries) {
    this.file = file;
    this.frames = frames;
    LongHashSet inside = new LongHashSet();
    for (long entry : entries) {
      for (int i = 1; i < JUMP_BYTES; i++) {
        inside.add(start(entry) + i);
      }
    }
    long text = file.sectionAddress(".text");
    int size = entries.isEmpty() ? 0 : file.read(".text").remaining();
    for (long from = 0; from < size; from += SCAN_BYTES) {
      byte[] code = bytes(text + from, Math.min(SCAN_BYTES + 6L, size - from));
      ByteBuffer words = ByteBuffer.wrap(code).order(ByteOrder.LITTLE_ENDIAN);
      for (int at = 1; at + JUMP_BYTES <= code.length; at++) {
        if (code[at] == (byte) 0xe9 || (code[at - 1] == 0x0f && (code[at] & 0xf0) == 0x80)) {
          long target = text + from + at + JUMP_BYTES + words.getInt(at + 1);
          if (inside.contains(target)) {
            jumpedTo.add(target);
          }
        }
      }
    }
  }

  /** An {@code endbr64} stays in place, for the processor to find. */
  private long start(long entry) {
    Cursor code = file.loadedFrom(entry);
    return code.remaining() >= 4 && code.s32() == 0xfa1e_0ff3 ? entry + 4 : entry;
  }

  @Override
  public Patch divert(long address, long size) throws Untraceable {
    long start = start(address);
    Surroundings around = survey(start, address, size);
    try {
      return divert(address, size, JUMP_BYTES, around);
    } catch (Untraceable noRoom) {
      for (long island : around.padding.toArray()) {
        if (island - start - SHORT_JUMP_BYTES == (byte) (island - start - SHORT_JUMP_BYTES)
            && (island >= start + SHORT_JUMP_BYTES || island + JUMP_BYTES <= start)
            && LongStream.range(island, island + JUMP_BYTES)
                .allMatch(at -> around.padding.contains(at) && isFree(at, around))) {
          Patch patch = divert(address, size, SHORT_JUMP_BYTES, around);
          LongStream.range(island, island + JUMP_BYTES).forEach(taken::add);
          patch.goBy(island);
          return patch;
        }
      }
      throw noRoom;
    }
  }

  private boolean isFree(long address, Surroundings around) {
    return !around.targets.contains(address)
        && !jumpedTo.contains(address)
        && !taken.contains(address);
  }

  private Patch divert(long address, long size, int covered, Surroundings around)
      throws Untraceable {
    long start = start(address);
    byte[] code = bytes(start, JUMP_BYTES + LONGEST_INSTRUCTION);
    Decoder decoder = new Decoder(64, code, start);
    Patch patch = new Patch(start);
    boolean goesOn = true;
    while (decoder.getIP() < start + covered) {
      Instruction instruction = decoder.decode();
      int from = (int) (instruction.getIP() - start);
      byte[] bytes = Arrays.copyOfRange(code, from, from + instruction.getLength());
      if (goesOn && instruction.getIP() < address + size) {
        patch.expect(bytes);
        int field = decoder.getConstantOffsets(instruction).displacementOffset;
        goesOn = move(instruction, bytes, field, start + covered, patch);
      } else if (goesOn || !isPadding(instruction, address + size)) {
        throw new Untraceable("it is too short to hold a jump", Untraceable.REBUILD);
      }
    }
    if (goesOn) {
      jump(patch, new byte[] {(byte) 0xe9}, decoder.getIP());
    }
    if (!LongStream.range(start + 1, start + covered).allMatch(at -> isFree(at, around))) {
      throw new Untraceable("a jump leads into its first bytes", Untraceable.REBUILD);
    }
    LongStream.range(start, start + covered).forEach(taken::add);
    return patch;
  }

  private boolean isPadding(Instruction instruction, long routineEnd) {
    return (instruction.getMnemonic() == Mnemonic.NOP || instruction.getMnemonic() == Mnemonic.INT3)
        && (instruction.getIP() < routineEnd || frames.extentAt(instruction.getIP()) == null);
  }

  /** Returns whether the next instruction follows. */
  private static boolean move(
      Instruction instruction, byte[] bytes, int displacementAt, long coveredTo, Patch patch)
      throws Untraceable {
    int flow = instruction.getFlowControl();
    boolean calls = flow == FlowControl.CALL || flow == FlowControl.INDIRECT_CALL;
    if (instruction.isJmpShortOrNear()) {
      jump(patch, new byte[] {(byte) 0xe9}, instruction.getNearBranchTarget());
    } else if (instruction.isJccShortOrNear()) {
      int condition = bytes[bytes.length - (instruction.isJccShort() ? 2 : 5)] & 0xf;
      jump(patch, new byte[] {0x0f, (byte) (0x80 | condition)}, instruction.getNearBranchTarget());
    } else if (calls && canBecomeJump(instruction, coveredTo)) {
      // The callee must return into the routine itself, where unwinders know their way.
      int length = instruction.isCallNear() ? JUMP_BYTES : bytes.length;
      patch.emit(new byte[] {(byte) 0xff, 0x35, (byte) length, 0, 0, 0}); // push the word below
      if (instruction.isCallNear()) {
        jump(patch, new byte[] {(byte) 0xe9}, instruction.getNearBranchTarget());
      } else {
        int opcode = 0;
        while (bytes[opcode] != (byte) 0xff) {
          opcode++;
        }
        bytes[opcode + 1] ^= 0x30; // from /2, call, to /4, jmp
        copy(instruction, bytes, displacementAt, patch);
      }
      patch.emit(new byte[8]);
      patch.fix(Patch.Fixup.ABSOLUTE_64, 8, 0, instruction.getNextIP());
    } else if (flow == FlowControl.NEXT
        || flow == FlowControl.RETURN
        || flow == FlowControl.INDIRECT_BRANCH) {
      copy(instruction, bytes, displacementAt, patch);
    } else {
      throw new Untraceable("one of its first instructions cannot be moved", Untraceable.REBUILD);
    }
    return flow == FlowControl.NEXT || flow == FlowControl.CONDITIONAL_BRANCH;
  }

  private static boolean canBecomeJump(Instruction call, long coveredTo) {
    return call.getNextIP() >= coveredTo
        && (call.isCallNear()
            || (call.getCode() == Code.CALL_RM64 && call.getMemoryBase() != Register.RSP));
  }

  private static void copy(Instruction instruction, byte[] bytes, int displacementAt, Patch patch) {
    patch.emit(bytes);
    if (instruction.isIPRelativeMemoryOperand()) {
      patch.fix(
          Patch.Fixup.RELATIVE_32,
          bytes.length - displacementAt,
          0,
          instruction.ipRelativeMemoryAddress());
    }
  }

  private static void jump(Patch patch, byte[] opcode, long target) {
    patch.emit(Arrays.copyOf(opcode, opcode.length + 4));
    patch.fix(Patch.Fixup.RELATIVE_32, 4, 0, target);
  }

  /** What the code within a short jump's reach leads to, and the bytes of it that never run. */
  private record Surroundings(LongHashSet targets, LongArrayList padding) {}

  private Surroundings survey(long start, long address, long size) {
    Map<Long, Long> ends = new TreeMap<>(Map.of(address, address + size));
    for (long at = start - SHORT_REACH; at < start + SHORT_REACH; at++) {
      CallFrames.Extent extent = frames.extentAt(at);
      if (extent != null) {
        ends.merge(extent.start(), extent.end(), Math::max);
        at = extent.end() - 1;
      }
    }
    Surroundings around = new Surroundings(new LongHashSet(), new LongArrayList());
    ends.forEach(
        (from, end) -> {
          around.targets.add(from);
          Decoder decoder = new Decoder(64, bytes(from, end - from + SHORT_REACH), from);
          boolean reached = true;
          for (Instruction next = decoder.decode();
              !next.isInvalid() || next.getIP() < end;
              next = decoder.decode()) {
            if (!reached && isPadding(next, end)) {
              LongStream.range(next.getIP(), next.getNextIP())
                  .filter(at -> Math.abs(at - start) < 2 * SHORT_REACH)
                  .forEach(around.padding::add);
              continue;
            } else if (next.getIP() >= end || next.getLength() == 0) {
              break;
            } else if (next.getOp0Kind() == OpKind.NEAR_BRANCH64) {
              around.targets.add(next.getNearBranchTarget());
            }
            int flow = next.getFlowControl();
            reached =
                flow != FlowControl.RETURN
                    && flow != FlowControl.UNCONDITIONAL_BRANCH
                    && flow != FlowControl.INDIRECT_BRANCH
                    && !(flow == FlowControl.CALL && next.getNextIP() == end);
          }
        });
    return around;
  }

  @Override
  public List<Long> targets(long address, long size, boolean calls) {
    List<Long> targets = new ArrayList<>();
    forEachBranch(
        address,
        size,
        branch -> {
          long target = branch.getNearBranchTarget();
          if (branch.isCallNear() == calls
              && (calls || target < address || target >= address + size)) {
            targets.add(target);
          }
        });
    return targets;
  }

  private void forEachBranch(long address, long size, Consumer<Instruction> visitor) {
    byte[] code = bytes(address, size);
    Decoder decoder = new Decoder(64, code, address);
    Instruction instruction = new Instruction();
    while (decoder.getIP() < address + code.length) {
      decoder.decode(instruction);
      if (instruction.getOp0Kind() == OpKind.NEAR_BRANCH64) {
        visitor.accept(instruction);
      }
    }
  }

  private byte[] bytes(long address, long size) {
    Cursor code = file.loadedFrom(address);
    return code.bytes(Math.min(size, code.remaining()));
  }
}
