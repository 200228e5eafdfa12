package jcollect.readers.binary.unwind;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.Arrays;
import jcollect.readers.binary.elf.Malformed;
import org.jspecify.annotations.Nullable;

/**
 * Walks the stacks of one process.
 *
 * <p>A frame with a large array in it puts its callers beyond any copy of the stack. Those frames
 * are read late, from the running thread, and each is believed only if its code does call the frame
 * below. If they have gone by then, the callers last seen for that routine at that depth stand in.
 */
public final class Unwinder {
  public static final int MAX_FRAMES = 1024;

  /** Above these, arm64 keeps pointer authentication codes. */
  private static final long ADDRESS_BITS = (1L << 48) - 1;

  private static final int ARM_MOV_X8_SIGRETURN = 0xd280_1168;
  private static final int ARM_SIGNAL_FRAME_REGISTERS = 128 + 176 + 8;
  private static final int ENTRY_CODE_BYTES = 256;
  private static final int MAX_SEARCHED_BYTES = 256 << 10;
  private static final int MAX_GUESSES = 64;
  private static final int MAX_REMEMBERED = 4096;

  private final Code code;
  private final Registers caller;
  private final LongObjectHashMap<long[]> callersSeen = new LongObjectHashMap<>();
  private int firstLate;
  private long lateKey;
  private int guessesLeft;

  /** The process's executable mappings. */
  public interface Code {
    @Nullable Placed at(long runtimeAddress);
  }

  /** A binary in memory, where runtime addresses are its own plus the bias. */
  public record Placed(CallFrames frames, long bias) {}

  /** How far a walk came. */
  public enum Outcome {
    COMPLETE,
    /** It reached the root through frames that were read late. */
    COMPLETED_LATE,
    /** Some code has no call frame information. */
    NO_INFORMATION,
    /** The stack goes on beyond what could be read. */
    OUT_OF_REACH
  }

  public Unwinder(boolean arm, Code code) {
    this.code = code;
    caller = new Registers(arm);
  }

  /** Adds an address within each frame's instruction, innermost first. Changes the registers. */
  public Outcome walk(Registers registers, Memory memory, LongArrayList frames) {
    firstLate = -1;
    guessesLeft = MAX_GUESSES;
    Outcome outcome;
    try {
      outcome = climb(registers, memory, frames, true, false);
    } catch (Malformed damaged) {
      outcome = Outcome.NO_INFORMATION;
    }
    if (firstLate < 0) {
      return outcome;
    }
    if (outcome == Outcome.COMPLETE) {
      if (callersSeen.size() == MAX_REMEMBERED) {
        callersSeen.clear();
      }
      callersSeen.put(lateKey, Arrays.copyOfRange(frames.buffer, firstLate, frames.size()));
      return Outcome.COMPLETED_LATE;
    }
    frames.elementsCount = firstLate;
    long[] seen = callersSeen.get(lateKey);
    if (seen == null) {
      return Outcome.OUT_OF_REACH;
    }
    frames.add(seen);
    return Outcome.COMPLETED_LATE;
  }

  private Outcome climb(
      Registers frame, Memory memory, LongArrayList frames, boolean atFirst, boolean guessed) {
    boolean interrupted = atFirst;
    while (frames.size() < MAX_FRAMES) {
      long pc = frame.get(frame.pc);
      // A return address follows the call, and may belong to the next line or routine.
      long address = interrupted ? pc : pc - 1;
      Placed placed = code.at(pc);
      if (placed != null && isArmSignalReturn(frame, placed, pc)) {
        frames.add(pc);
        if (!leaveArmSignalFrame(frame, memory)) {
          return Outcome.OUT_OF_REACH;
        }
        interrupted = true;
        continue;
      }
      frames.add(address);
      placed = code.at(address);
      Rule rule = placed == null ? null : placed.frames().rule(address - placed.bias());
      if (placed == null || rule == null) {
        if (placed != null && isEntryCode(placed, address)) {
          return Outcome.COMPLETE;
        } else if (!interrupted || !leaveLeaf(frame, memory, placed)) {
          return Outcome.NO_INFORMATION;
        }
        interrupted = false;
        continue;
      }
      Rule.Saved back = rule.returnAddress();
      if (back != null && back.how() == Rule.How.UNDEFINED) {
        return Outcome.COMPLETE;
      }
      long cfa = rule.cfa(frame, memory);
      if (cfa == Memory.UNREADABLE) {
        return searchForCaller(frame, memory, frames, placed, rule);
      }
      boolean late =
          back != null && back.how() == Rule.How.OFFSET && memory.isLate(cfa + back.operand());
      if (late && firstLate < 0) {
        firstLate = frames.size();
        lateKey = 31 * (rule.start() + placed.bias()) + (cfa << 16);
      }
      rule.apply(cfa, frame, memory, caller);
      long next = caller.get(caller.pc);
      if (next == Memory.UNREADABLE
          || (!rule.signal() && caller.stackPointer() < frame.stackPointer())) {
        return Outcome.OUT_OF_REACH;
      }
      next &= frame.arm ? ADDRESS_BITS : -1;
      if (late || guessed) {
        next = believable(next, placed, rule, late);
      } else if (next == 0) {
        return Outcome.COMPLETE;
      }
      if (next == 0 || (next == pc && caller.stackPointer() == frame.stackPointer())) {
        return Outcome.OUT_OF_REACH;
      }
      frame.copyFrom(caller);
      frame.set(frame.pc, next);
      interrupted = rule.signal();
    }
    return Outcome.OUT_OF_REACH;
  }

  /**
   * The return address, if the code before it can have led to the callee; else 0. With {@code
   * mend}, where the same caller has gone on to another call, its call of the callee is taken.
   */
  private long believable(long returnAddress, Placed calleeIn, Rule callee, boolean mend) {
    Placed placed = code.at(returnAddress - 1);
    if (placed == null) {
      return 0;
    }
    CallFrames frames = placed.frames();
    long address = returnAddress - placed.bias();
    Rule rule = frames.rule(address - 1);
    if (callee.isTrampoline()
        || (rule != null && rule.isTrampoline())
        || isArmSignalReturn(caller, placed, returnAddress)) {
      return returnAddress;
    }
    long target = frames.callSites.targetBefore(address);
    if (rule == null || target == CallSites.NO_CALL) {
      return target == CallSites.NO_CALL ? 0 : returnAddress;
    }
    if (frames != calleeIn.frames()) { // Through a stub, perhaps at the end of another routine.
      return returnAddress;
    }
    Rule called = target < 0 ? null : frames.rule(target);
    if (target == callee.start()
        || (called != null && frames.callSites.branch(called, callee, false) != 0)) {
      return returnAddress;
    }
    long ownCall = frames.callSites.branch(rule, callee, true);
    if (ownCall != 0) {
      return mend ? ownCall + placed.bias() : 0;
    }
    return target == CallSites.INDIRECT || (mend && frames.callSites.isStub(target))
        ? returnAddress
        : 0;
  }

  /**
   * Of a sleeping thread, the kernel tells only the program counter and the stack pointer. Where a
   * frame needs another register, its return address is the one from which the root can be reached.
   */
  private Outcome searchForCaller(
      Registers frame, Memory memory, LongArrayList frames, Placed placed, Rule rule) {
    Rule.Saved back = rule.returnAddress();
    long bottom = frame.stackPointer();
    if (back == null || back.how() != Rule.How.OFFSET || memory.isLate(bottom)) {
      return Outcome.OUT_OF_REACH;
    }
    int depth = frames.size();
    Registers guess = new Registers(frame.arm);
    for (long slot = bottom; slot < bottom + MAX_SEARCHED_BYTES && guessesLeft > 0; slot += 8) {
      long word = memory.isLate(slot) ? Memory.UNREADABLE : memory.word(slot);
      if (word == Memory.UNREADABLE) {
        break;
      }
      word &= frame.arm ? ADDRESS_BITS : -1;
      if (believable(word, placed, rule, false) != 0) {
        guessesLeft--;
        rule.apply(slot - back.operand(), frame, memory, guess);
        guess.set(guess.pc, word);
        if (climb(guess, memory, frames, false, true) == Outcome.COMPLETE) {
          return Outcome.COMPLETE;
        }
        frames.elementsCount = depth;
      }
    }
    return Outcome.OUT_OF_REACH;
  }

  /** The loader's first instructions have no information, and no caller. */
  private static boolean isEntryCode(Placed placed, long address) {
    long entry = placed.frames().file.entry();
    long distance = address - placed.bias() - entry;
    return entry != 0 && distance >= 0 && distance < ENTRY_CODE_BYTES;
  }

  /** Stubs, and arm64's vDSO, have no information, but little or no frame either. */
  private boolean leaveLeaf(Registers frame, Memory memory, @Nullable Placed leaf) {
    long sp = frame.stackPointer();
    long next = frame.arm ? frame.get(Registers.ARM_LR) & ADDRESS_BITS : memory.word(sp);
    long size = frame.arm ? 0 : 8;
    if (frame.arm
        && leaf != null
        && frame.get(Registers.ARM_FP) == sp
        && ((memory.word(sp + 8) & ADDRESS_BITS) == next || leaf.equals(code.at(next)))) {
      size = armFrameBytes(leaf, frame.get(frame.pc));
      next = memory.word(sp + 8) & ADDRESS_BITS;
      frame.set(Registers.ARM_FP, memory.word(sp));
    }
    Placed placed = code.at(next - 1);
    frame.setPosition(next, sp + size);
    return size >= 0
        && placed != null
        && placed.frames().callSites.targetBefore(next - placed.bias()) != CallSites.NO_CALL;
  }

  /** By the nearest {@code stp x29, x30, [sp, #-N]!} above; -1 if there is none. */
  private static long armFrameBytes(Placed placed, long pc) {
    for (long at = pc; at > pc - 4096; at -= 4) {
      int word = placed.frames().callSites.instruction(at - placed.bias());
      if ((word & 0xffc0_7fff) == 0xa980_7bfd) {
        return -8L * (word << 10 >> 25);
      }
    }
    return -1;
  }

  private static boolean isArmSignalReturn(Registers frame, Placed placed, long pc) {
    return frame.arm
        && placed.frames().callSites.instruction(pc - placed.bias()) == ARM_MOV_X8_SIGRETURN;
  }

  /** The kernel's {@code rt_sigframe} holds x0 to x30, sp and pc in the order of their numbers. */
  private static boolean leaveArmSignalFrame(Registers frame, Memory memory) {
    long saved = frame.stackPointer() + ARM_SIGNAL_FRAME_REGISTERS;
    for (int register = 0; register < Registers.COUNT; register++) {
      frame.set(register, memory.word(saved + 8L * register));
    }
    return frame.get(frame.pc) != Memory.UNREADABLE;
  }
}
