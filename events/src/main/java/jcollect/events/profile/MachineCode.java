package jcollect.events.profile;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The instructions of one hot symbol.
 *
 * @param address the ELF virtual address of its first byte, as a disassembler prints it
 * @param architecture {@code x86-64}, {@code x86}, {@code arm64}, or empty for any other
 * @param lines where each stretch of it comes from, in order
 */
public record MachineCode(
    int module,
    long fileOffset,
    long address,
    String architecture,
    ByteBuffer bytes,
    List<Line> lines) {

  /** From this many bytes into the symbol, the code is that of a line in the user's own source. */
  public record Line(int offset, String file, int line) {}

  public boolean holds(Location location) {
    return location.module() == module
        && location.fileOffset() >= fileOffset
        && location.fileOffset() - fileOffset < bytes.remaining();
  }

  public MachineCode inModule(int other) {
    return new MachineCode(other, fileOffset, address, architecture, bytes, lines);
  }
}
