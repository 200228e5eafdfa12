package jcollect.collector.check;

import java.nio.ByteBuffer;
import jcollect.collector.linux.Pages;
import jcollect.events.base.Host;
import org.jspecify.annotations.Nullable;

/**
 * A few instructions whose every event can be worked out on paper. They are machine code, because a
 * compiler may be missing, and the JVM's would choose its own instructions.
 */
final class KnownWork implements AutoCloseable {
  static final int LINE_BYTES = 64;

  // The loops take their count in the first argument, and end: dec rdi; jnz | subs x0, x0, 1; b.ne
  private static final String X86_DEC = " 48ffcf 75";
  private static final String ARM_SUBS = " f1000400 ";
  private static final String ARM_RET = " d65f03c0";
  private static final long LCG_MULTIPLIER = 6364136223846793005L;

  private final Pages code;
  private final @Nullable Pages data;
  private final Shape shape;
  private long argument;

  private enum Shape {
    LOOP,
    LOOP_OVER_FRESH_PAGES,
    STRAIGHT
  }

  private KnownWork(Pages code, @Nullable Pages data, long argument, Shape shape) {
    this.code = code;
    this.data = data;
    this.argument = argument;
    this.shape = shape;
  }

  private static KnownWork loop(String x86, String arm) {
    return new KnownWork(Pages.ofCode(x86 + " c3", arm + ARM_RET), null, 1, Shape.LOOP);
  }

  /** A step is 2 instructions, one of them a branch that is easy to predict. */
  static KnownWork countdown() {
    return loop(X86_DEC + "fb", ARM_SUBS + "54ffffe1");
  }

  /** A step is 8 additions, each waiting for the one before: add rax, rsi | add x2, x2, x1. */
  static KnownWork chainOfAdditions() {
    return loop("4801f0".repeat(8) + X86_DEC + "e3", " 8b010042".repeat(8) + ARM_SUBS + "54fffee1");
  }

  /** A step branches on a random sign: imul rsi, rdx; inc rsi; js; nop | madd; tbnz; nop. */
  static KnownWork coinTosses() {
    return loop(
        "480faff2 48ffc6 7801 90" + X86_DEC + "f1",
        "9b020821 b7f80041 d503201f" + ARM_SUBS + "54ffff81");
  }

  /** A step adds 1, 2 or 4 numbers: addsd, addpd or addps (behind a nop) | fadd d, .2d or .4s. */
  static KnownWork floatingAdditions(int elements) {
    String x86 = elements == 1 ? "f20f58c0" : elements == 2 ? "660f58c0" : "900f58c0";
    String arm = elements == 1 ? "1e602800" : elements == 2 ? "4e60d400" : "4e20d400";
    return loop("0f57c0 " + x86 + X86_DEC + "f7", "2f00e400 " + arm + ARM_SUBS + "54ffffc1");
  }

  /**
   * A step is one load, of the address of the next: mov rsi, [rsi] | ldr x1, [x1]. The chain visits
   * each line of a block, whose size is a power of two, in an order that no prefetcher can guess.
   */
  static KnownWork pointerChase(int bytes, boolean hugePages) {
    Pages data = new Pages(bytes);
    data.preferHugePages(hugePages);
    ByteBuffer memory = data.bytes();
    int lines = bytes / LINE_BYTES;
    for (int line = 0; line < lines; line++) {
      memory.putLong(
          line * LINE_BYTES, data.address() + (long) successor(line, lines) * LINE_BYTES);
    }
    Pages code =
        Pages.ofCode(
            "488b36" + X86_DEC + "f8 4889f0 c3",
            "f9400021" + ARM_SUBS + "54ffffc1 aa0103e0" + ARM_RET);
    return new KnownWork(code, data, data.address(), Shape.LOOP);
  }

  /** A step is one jump, to a line or a page of its own. The last returns. */
  static KnownWork jumps(int count, int strideBytes) {
    Pages code = new Pages(count * strideBytes);
    code.preferHugePages(false);
    ByteBuffer memory = code.bytes();
    for (int slot = 0; slot < count; slot++) {
      int at = slot * strideBytes;
      int distance = successor(slot, count) * strideBytes - at;
      boolean last = successor(slot, count) == 0;
      if (Host.isArm()) {
        memory.putInt(at, last ? 0xd65f03c0 : 0x14000000 | ((distance >> 2) & 0x3ff_ffff));
      } else {
        memory.put(at, (byte) (last ? 0xc3 : 0xe9)).putInt(at + 1, distance - 5);
      }
    }
    code.makeExecutable();
    return new KnownWork(code, null, 0, Shape.STRAIGHT);
  }

  /**
   * A step writes to a fresh 64 KiB: mov byte [rsi], 1; add rsi, 65536 | strb; add x1, x1, 65536.
   */
  static KnownWork firstTouches(int steps) {
    Pages data = new Pages((steps + 3) << 16);
    data.preferHugePages(false);
    Pages code =
        Pages.ofCode(
            "c60601 4881c600000100" + X86_DEC + "f1 4889f0 c3",
            "3900003f 91404021" + ARM_SUBS + "54ffffa1 aa0103e0" + ARM_RET);
    return new KnownWork(code, data, data.address(), Shape.LOOP_OVER_FRESH_PAGES);
  }

  /** One cycle through all of a power of two of slots, by the Hull-Dobell theorem. */
  private static int successor(int slot, int slots) {
    return (int) ((slot * LCG_MULTIPLIER + 12345) & (slots - 1));
  }

  /** Whether an instruction is one of its own. */
  boolean contains(long address) {
    return Long.compareUnsigned(address - code.address(), code.bytes().capacity()) < 0;
  }

  /** Makes the work ready to be done again. */
  void rewind() {
    if (shape == Shape.LOOP_OVER_FRESH_PAGES && data != null) {
      data.discard();
      argument = data.address();
    }
  }

  /** Takes some steps. A chain of jumps is always taken whole, and so not at all for one step. */
  void run(long steps) {
    if (shape != Shape.STRAIGHT || steps > 1) {
      long result = code.call(steps, argument, LCG_MULTIPLIER);
      argument = data == null ? argument : result;
    }
  }

  @Override
  public void close() {
    code.close();
    if (data != null) {
      data.close();
    }
  }
}
