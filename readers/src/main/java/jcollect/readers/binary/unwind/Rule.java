package jcollect.readers.binary.unwind;

import java.util.List;
import jcollect.readers.binary.elf.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * How to get from one instruction's frame to its caller's: a row of the call frame table.
 *
 * @param start the address of the routine, or the part of one, that the row belongs to
 * @param cfaExpression gives the canonical frame address, in place of a register and an offset
 * @param saved the registers that do not simply keep their values
 * @param signal whether the caller was interrupted, so that its address is no return address
 */
record Rule(
    long start,
    long end,
    int cfaRegister,
    long cfaOffset,
    @Nullable Cursor cfaExpression,
    List<Saved> saved,
    int returnRegister,
    boolean signal) {

  /** The register rules of DWARF 5, section 6.4.1. */
  enum How {
    UNDEFINED,
    OFFSET,
    VAL_OFFSET,
    REGISTER,
    EXPRESSION,
    VAL_EXPRESSION
  }

  record Saved(int register, How how, long operand, @Nullable Cursor expression) {}

  @Nullable Saved returnAddress() {
    for (int i = 0; i < saved.size(); i++) {
      if (saved.get(i).register() == returnRegister) {
        return saved.get(i);
      }
    }
    return null;
  }

  /** Code that is returned to without having called: a signal's, or a tracer's. */
  boolean isTrampoline() {
    Saved back = returnAddress();
    return signal || (back != null && back.expression() != null);
  }

  long cfa(Registers frame, Memory memory) {
    if (cfaExpression != null) {
      return Expression.evaluate(cfaExpression, 0, frame, memory);
    }
    long base = frame.get(cfaRegister);
    return base == Memory.UNREADABLE ? base : base + cfaOffset;
  }

  /** Fills in the caller's registers. Those that cannot be read become unknown. */
  void apply(long cfa, Registers frame, Memory memory, Registers caller) {
    caller.copyFrom(frame);
    caller.set(caller.sp, cfa);
    for (int i = 0; i < saved.size(); i++) {
      Saved each = saved.get(i);
      Cursor expression = each.expression();
      long computed = expression == null ? 0 : Expression.evaluate(expression, cfa, frame, memory);
      caller.set(
          each.register(),
          switch (each.how()) {
            case UNDEFINED -> Memory.UNREADABLE;
            // An epilogue's rules still name the places of registers that it has popped.
            case OFFSET ->
                cfa + each.operand() < frame.stackPointer() && each.register() != returnRegister
                    ? frame.get(each.register())
                    : memory.word(cfa + each.operand());
            case VAL_OFFSET -> cfa + each.operand();
            case REGISTER -> frame.get(each.operand());
            case EXPRESSION -> computed == Memory.UNREADABLE ? computed : memory.word(computed);
            case VAL_EXPRESSION -> computed;
          });
    }
    caller.set(caller.pc, caller.get(returnRegister));
  }
}
