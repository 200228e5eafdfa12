package jcollect.readers.binary.symbols;

import jcollect.readers.binary.dwarf.DebugInfo;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Position;
import jcollect.readers.binary.elf.CodeSymbol;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/**
 * Clang gives line 0 to an instruction that it merged from several lines, or moved. Such an
 * instruction is in the same loops as the code that runs next.
 */
final class NearLines {
  private static final int MAX_ROWS = 64;
  private static final int LOOKAHEAD_BYTES = 256;

  private NearLines() {}

  /** The next position with a line, in a routine or inlined call that holds the address. */
  static @Nullable Position after(
      long address, Die scope, CodeSymbol symbol, ElfFile binary, DebugInfo debugInfo) {
    long at = address;
    for (int row = 0; row < MAX_ROWS; row++) {
      long limit = Math.min(symbol.end(), at + LOOKAHEAD_BYTES);
      long[] rows = debugInfo.rowsIn(at, limit);
      long end = rows.length > 1 ? rows[1] : limit;
      long target = rows.length > 1 ? CodeReferences.finalJump(binary, symbol.start(), end) : -1;
      at = target >= symbol.start() && target < symbol.end() ? target : end;
      if (at >= symbol.end()) {
        break;
      }
      for (Position position : debugInfo.at(at)) {
        if (scope.equals(position.scope()) && position.line() > 0) {
          return position;
        }
      }
    }
    return null;
  }
}
