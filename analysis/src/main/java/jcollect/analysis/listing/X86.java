package jcollect.analysis.listing;

import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.dec.ByteArrayCodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.gas.GasFormatter;
import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.MachineCode;

/** x86 in AT&amp;T's syntax, as objdump and perf print it. */
final class X86 implements Disassembler {
  @Override
  public List<Instruction> read(MachineCode code) {
    if (!code.architecture().startsWith("x86")) {
      return List.of();
    }
    byte[] bytes = new byte[code.bytes().remaining()];
    code.bytes().duplicate().get(bytes);
    Decoder decoder =
        new Decoder(
            code.architecture().equals("x86") ? 32 : 64,
            new ByteArrayCodeReader(bytes),
            code.address(),
            0);
    GasFormatter formatter = new GasFormatter();
    formatter.getOptions().setUppercaseHex(false);
    formatter.getOptions().setBranchLeadingZeros(false);
    formatter.getOptions().setRipRelativeAddresses(true);
    formatter.getOptions().setFirstOperandCharIndex(8);
    StringOutput text = new StringOutput();
    List<Instruction> instructions = new ArrayList<>();
    for (int offset = 0; offset < bytes.length; ) {
      var decoded = decoder.decode();
      formatter.format(decoded, text);
      boolean jumps =
          decoded.getOp0Kind() == OpKind.NEAR_BRANCH64
              || decoded.getOp0Kind() == OpKind.NEAR_BRANCH32;
      long target =
          jumps && !decoded.isCallNear() ? decoded.getNearBranchTarget() - code.address() : -1;
      instructions.add(
          new Instruction(
              offset,
              text.toStringAndReset(),
              target >= 0 && target < bytes.length ? (int) target : -1));
      offset += Math.max(1, decoded.getLength());
    }
    return instructions;
  }
}
