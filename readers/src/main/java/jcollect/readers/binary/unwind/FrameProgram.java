package jcollect.readers.binary.unwind;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.unwind.Rule.How;
import jcollect.readers.binary.unwind.Rule.Saved;
import org.jspecify.annotations.Nullable;

/** Runs call frame instructions (DWARF 5, section 6.4.2) as far as one address. */
final class FrameProgram {
  private static final int MAX_REMEMBERED = 256;

  private final FrameSection.Cie cie;
  private final Deque<Row> remembered = new ArrayDeque<>();
  private Row row = new Row();
  private Row initial = new Row();
  private long location;

  private static final class Row {
    final @Nullable Saved[] saved = new Saved[Registers.COUNT];
    int cfaRegister = -1;
    long cfaOffset;
    @Nullable Cursor cfaExpression;

    Row copy() {
      Row copy = new Row();
      System.arraycopy(saved, 0, copy.saved, 0, saved.length);
      copy.cfaRegister = cfaRegister;
      copy.cfaOffset = cfaOffset;
      copy.cfaExpression = cfaExpression;
      return copy;
    }
  }

  private FrameProgram(FrameSection.Fde fde) {
    cie = fde.cie();
    location = fde.start();
  }

  static Rule ruleAt(FrameSection.Fde fde, long address) {
    FrameProgram program = new FrameProgram(fde);
    program.run(fde.cie().instructions(), address);
    program.initial = program.row.copy();
    program.run(fde.instructions(), address);
    Row row = program.row;
    List<Saved> saved = new ArrayList<>();
    for (Saved each : row.saved) {
      if (each != null) {
        saved.add(each);
      }
    }
    return new Rule(
        fde.start(),
        fde.end(),
        row.cfaRegister,
        row.cfaOffset,
        row.cfaExpression,
        saved,
        fde.cie().returnRegister(),
        fde.cie().signal());
  }

  private void run(Cursor instructions, long address) {
    Cursor in = instructions.at(instructions.position());
    while (in.hasMore() && location <= address) {
      int op = in.u8();
      switch (op >> 6) {
        case 1 -> location += (op & 0x3f) * cie.codeFactor(); // DW_CFA_advance_loc
        case 2 -> save(op & 0x3f, How.OFFSET, in.uleb() * cie.dataFactor());
        case 3 -> restore(op & 0x3f);
        default -> extended(op, in);
      }
    }
  }

  private void extended(int op, Cursor in) {
    switch (op) {
      case 0x00, 0x2c, 0x2d -> {} // nop; AARCH64_negate_ra_state, as every address is stripped
      case 0x02, 0x03, 0x04 -> location += in.unsigned(1 << (op - 2)) * cie.codeFactor();
      case 0x05 -> save(in.uleb(), How.OFFSET, in.uleb() * cie.dataFactor());
      case 0x06 -> restore(in.uleb());
      case 0x07 -> save(in.uleb(), How.UNDEFINED, 0);
      case 0x08 -> put(in.uleb(), null); // same_value
      case 0x09 -> save(in.uleb(), How.REGISTER, in.uleb());
      case 0x0a -> { // remember_state
        if (remembered.size() == MAX_REMEMBERED) {
          throw in.malformed("too many remembered states");
        }
        remembered.push(row.copy());
      }
      case 0x0b -> row = remembered.isEmpty() ? row : remembered.pop();
      case 0x0c -> defineCfa(in.uleb(), in.uleb());
      case 0x0d -> defineCfa(in.uleb(), row.cfaOffset);
      case 0x0e -> row.cfaOffset = in.uleb();
      case 0x0f -> row.cfaExpression = in.take(in.uleb());
      case 0x10, 0x16 -> {
        long register = in.uleb();
        How how = op == 0x10 ? How.EXPRESSION : How.VAL_EXPRESSION;
        put(register, new Saved((int) register, how, 0, in.take(in.uleb())));
      }
      case 0x11 -> save(in.uleb(), How.OFFSET, in.sleb() * cie.dataFactor());
      case 0x12 -> defineCfa(in.uleb(), in.sleb() * cie.dataFactor());
      case 0x13 -> row.cfaOffset = in.sleb() * cie.dataFactor();
      case 0x14 -> save(in.uleb(), How.VAL_OFFSET, in.uleb() * cie.dataFactor());
      case 0x15 -> save(in.uleb(), How.VAL_OFFSET, in.sleb() * cie.dataFactor());
      case 0x2e -> in.uleb(); // GNU_args_size
      case 0x2f -> save(in.uleb(), How.OFFSET, -in.uleb() * cie.dataFactor());
      default -> throw in.malformed("an unknown call frame instruction");
    }
  }

  private void defineCfa(long register, long offset) {
    row.cfaRegister = (int) register;
    row.cfaOffset = offset;
    row.cfaExpression = null;
  }

  private void save(long register, How how, long operand) {
    put(register, new Saved((int) register, how, operand, null));
  }

  private void restore(long register) {
    if (register >= 0 && register < Registers.COUNT) {
      put(register, initial.saved[(int) register]);
    }
  }

  /** Vector registers have higher numbers, and no frame depends on them. */
  private void put(long register, @Nullable Saved saved) {
    if (register >= 0 && register < Registers.COUNT) {
      row.saved[(int) register] = saved;
    }
  }
}
