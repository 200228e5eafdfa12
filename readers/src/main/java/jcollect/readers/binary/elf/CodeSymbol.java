package jcollect.readers.binary.elf;

import java.util.List;

/**
 * A stretch of code and all its names.
 *
 * @param names the one that a programmer would write comes first
 * @param indirect whether its code only chooses the routine that the name will stand for
 */
public record CodeSymbol(long start, long size, List<Name> names, boolean indirect) {
  /**
   * One name, without its version.
   *
   * @param secondary weak or versioned, as are the names that a library declares as aliases
   */
  public record Name(String text, boolean local, boolean secondary) {}

  public String name() {
    return names.get(0).text();
  }

  public long end() {
    return start + size;
  }
}
