package jcollect.readers.binary.dwarf;

import jcollect.readers.binary.elf.Cursor;

/** Runs a line program (DWARF 5, section 6.2), and shows each row to a subclass. */
abstract class LineProgram {
  private static final int DW_LNS_copy = 1;
  private static final int DW_LNS_advance_pc = 2;
  private static final int DW_LNS_advance_line = 3;
  private static final int DW_LNS_set_file = 4;
  private static final int DW_LNS_set_column = 5;
  private static final int DW_LNS_const_add_pc = 8;
  private static final int DW_LNS_fixed_advance_pc = 9;
  private static final int DW_LNE_end_sequence = 1;
  private static final int DW_LNE_set_address = 2;

  abstract void row(long address, int file, int line, int column);

  /** The rows since the last call form a sequence, which ends at this address. */
  abstract void endSequence(long address);

  final void run(LineHeader header) {
    // Two divisions for each row would take longer than all the rest.
    int[] addressSteps = new int[256];
    int[] lineSteps = new int[256];
    for (int opcode = header.opcodeBase; opcode < 256; opcode++) {
      int special = opcode - header.opcodeBase;
      addressSteps[opcode] = header.instructionLength * (special / header.lineRange);
      lineSteps[opcode] = header.lineBase + special % header.lineRange;
    }
    for (Cursor in = header.program.forScanning(); in.hasMore(); ) {
      runSequence(header, in, addressSteps, lineSteps);
    }
  }

  private void runSequence(LineHeader header, Cursor in, int[] addressSteps, int[] lineSteps) {
    long address = 0;
    int file = 1;
    int line = 1;
    int column = 0;
    boolean hasRows = false;
    while (in.hasMore()) {
      int opcode = in.u8();
      if (opcode >= header.opcodeBase || opcode == DW_LNS_copy) {
        address += addressSteps[opcode];
        line += lineSteps[opcode];
        row(address, file, line, column);
        hasRows = true;
        continue;
      }
      switch (opcode) {
        case 0 -> {
          long length = in.uleb();
          int extended = length == 0 ? 0 : in.u8();
          if (extended == DW_LNE_set_address) {
            address = in.unsigned((int) length - 1);
          } else if (length != 0) {
            in.skip(length - 1);
          }
          if (extended == DW_LNE_end_sequence) {
            endSequence(address);
            return;
          }
        }
        case DW_LNS_advance_pc -> address += header.instructionLength * in.uleb();
        case DW_LNS_advance_line -> line += (int) in.sleb();
        case DW_LNS_set_file -> file = (int) in.uleb();
        case DW_LNS_set_column -> column = (int) in.uleb();
        case DW_LNS_const_add_pc -> address += addressSteps[255];
        case DW_LNS_fixed_advance_pc -> address += in.u16();
        default -> {
          for (int left = header.operandCounts[opcode - 1] & 0xff; left > 0; left--) {
            in.uleb();
          }
        }
      }
    }
    if (hasRows) {
      throw in.malformed("a line sequence without an end");
    }
  }
}
