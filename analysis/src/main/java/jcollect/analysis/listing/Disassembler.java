package jcollect.analysis.listing;

import java.util.List;
import jcollect.events.profile.MachineCode;

/** Puts machine code into words. */
public interface Disassembler {
  /**
   * One instruction.
   *
   * @param offset from the start of its symbol
   * @param target the offset that it may jump to, or -1
   */
  record Instruction(int offset, String text, int target) {}

  /** The one that needs no other program. */
  static Disassembler x86() {
    return new X86();
  }

  /** All the instructions, in order; none if this cannot read them. */
  List<Instruction> read(MachineCode code);
}
