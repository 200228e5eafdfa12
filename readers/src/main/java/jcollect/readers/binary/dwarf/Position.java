package jcollect.readers.binary.dwarf;

import org.jspecify.annotations.Nullable;

/**
 * One level of an inline chain, not yet named.
 *
 * @param scope the subprogram or inlined call; null where only a line is known
 */
public record Position(@Nullable Die scope, String file, int line, int column) {
  /** Numbers that no source can have become 0, which stands for unknown. */
  static Position of(@Nullable Die scope, String file, long line, long column) {
    return new Position(scope, file, plausible(line), plausible(column));
  }

  private static int plausible(long number) {
    return number < 0 || number > Integer.MAX_VALUE ? 0 : (int) number;
  }
}
