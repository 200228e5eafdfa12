package jcollect.readers.binary.unwind;

import jcollect.readers.binary.elf.Cursor;

/** The DWARF expressions that call frame information may hold (DWARF 5, section 2.5). */
final class Expression {
  private static final int MAX_STEPS = 256;
  private static final int MAX_DEPTH = 16;

  private final long[] stack = new long[MAX_DEPTH];
  private int depth;
  private boolean failed;

  private Expression() {}

  /** The value, or {@link Memory#UNREADABLE}. The stack starts with {@code initial} on it. */
  static long evaluate(Cursor code, long initial, Registers registers, Memory memory) {
    Expression machine = new Expression();
    machine.push(initial);
    Cursor in = code.at(code.position());
    for (int steps = 0; in.hasMore() && !machine.failed; steps++) {
      int op = in.u8();
      if (op == 0x2f || op == 0x28) { // DW_OP_skip, DW_OP_bra
        short distance = (short) in.u16();
        in = op == 0x2f || machine.pop() != 0 ? in.at((long) in.position() + distance) : in;
      } else {
        machine.step(op, in, registers, memory);
      }
      machine.failed |= steps == MAX_STEPS;
    }
    long value = machine.pop();
    return machine.failed ? Memory.UNREADABLE : value;
  }

  private void step(int op, Cursor in, Registers registers, Memory memory) {
    if (op >= 0x30 && op < 0x50) { // DW_OP_lit0 and up
      push(op - 0x30L);
    } else if ((op >= 0x70 && op < 0x90) || op == 0x92) { // DW_OP_breg0 and up, DW_OP_bregx
      push(registers.get(op == 0x92 ? in.uleb() : op - 0x70L));
      push(pop() + in.sleb());
    } else {
      switch (op) {
        case 0x06 -> push(memory.constant(pop())); // DW_OP_deref
        case 0x08, 0x0a, 0x0c, 0x0e -> push(in.unsigned(1 << ((op - 0x08) / 2))); // DW_OP_constNu
        case 0x09 -> push((byte) in.u8());
        case 0x0b -> push((short) in.u16());
        case 0x0d -> push(in.s32());
        case 0x0f -> push(in.u64());
        case 0x10 -> push(in.uleb());
        case 0x11 -> push(in.sleb());
        case 0x12 -> pick(0); // DW_OP_dup
        case 0x13 -> pop(); // DW_OP_drop
        case 0x14 -> pick(1); // DW_OP_over
        case 0x15 -> pick(in.u8());
        case 0x16 -> { // DW_OP_swap
          long top = pop();
          long second = pop();
          push(top);
          push(second);
        }
        case 0x1f -> push(-pop());
        case 0x20 -> push(~pop());
        case 0x23 -> push(pop() + in.uleb()); // DW_OP_plus_uconst
        case 0x96 -> {} // DW_OP_nop
        default -> {
          long right = pop();
          push(combine(op, pop(), right));
        }
      }
    }
  }

  private static long combine(int op, long left, long right) {
    return switch (op) {
      case 0x1a -> left & right;
      case 0x1c -> left - right;
      case 0x1e -> left * right;
      case 0x21 -> left | right;
      case 0x22 -> left + right;
      case 0x24 -> left << right;
      case 0x25 -> left >>> right;
      case 0x26 -> left >> right;
      case 0x27 -> left ^ right;
      case 0x29 -> left == right ? 1 : 0;
      case 0x2a -> left >= right ? 1 : 0;
      case 0x2b -> left > right ? 1 : 0;
      case 0x2c -> left <= right ? 1 : 0;
      case 0x2d -> left < right ? 1 : 0;
      case 0x2e -> left != right ? 1 : 0;
      default -> Memory.UNREADABLE;
    };
  }

  private void pick(int fromTop) {
    push(fromTop < depth ? stack[depth - 1 - fromTop] : Memory.UNREADABLE);
  }

  private void push(long value) {
    failed |= value == Memory.UNREADABLE || depth == MAX_DEPTH;
    if (!failed) {
      stack[depth++] = value;
    }
  }

  private long pop() {
    failed |= depth == 0;
    return failed ? 0 : stack[--depth];
  }
}
