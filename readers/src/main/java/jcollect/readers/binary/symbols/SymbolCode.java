package jcollect.readers.binary.symbols;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.events.profile.Frame;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.SystemPaths;
import jcollect.readers.binary.elf.ElfFile;

/** Copies a symbol's instructions out of a binary, with the line of each stretch. */
final class SymbolCode {
  private static final int EM_386 = 3;

  private SymbolCode() {}

  static Optional<MachineCode> read(
      ElfFile file, Resolver resolver, int module, long fileOffset, int maxBytes) {
    long address = file.addressOf(fileOffset);
    long[] extent = resolver.extentAt(address);
    if (extent.length == 0 || extent[1] <= address || extent[1] - address > maxBytes) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.wrap(file.code(address, extent[1]).bytes(extent[1] - address));
    List<MachineCode.Line> lines = new ArrayList<>();
    Frame last = Frame.UNNAMED;
    for (long row : resolver.debugInfo().rowsIn(address, extent[1])) {
      List<Frame> frames = resolver.resolve(row).frames();
      Frame frame = frames.isEmpty() ? last : frames.get(SystemPaths.usersFrame(frames));
      if (frame.line() != last.line() || !frame.file().equals(last.file())) {
        lines.add(new MachineCode.Line((int) (row - address), frame.file(), frame.line()));
        last = frame;
      }
    }
    String architecture =
        switch (file.machine()) {
          case ElfFile.EM_X86_64 -> "x86-64";
          case ElfFile.EM_AARCH64 -> "arm64";
          case EM_386 -> "x86";
          default -> "";
        };
    return Optional.of(new MachineCode(module, fileOffset, address, architecture, bytes, lines));
  }
}
