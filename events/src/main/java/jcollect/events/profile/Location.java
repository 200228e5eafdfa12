package jcollect.events.profile;

import java.util.List;

/**
 * One instruction.
 *
 * @param symbol the ELF symbol around it as the file spells it, or empty
 * @param frames its inline chain, innermost first; empty where nothing is known
 * @param producer the compiler and flags that debug information gives for it, or empty
 * @param unoptimised whether it is known to have been compiled without optimisation
 */
public record Location(
    int module,
    long fileOffset,
    String symbol,
    List<Frame> frames,
    String producer,
    boolean unoptimised) {

  /** An instruction of whose compiler nothing is known. */
  public Location(int module, long fileOffset, String symbol, List<Frame> frames) {
    this(module, fileOffset, symbol, frames, "", false);
  }
}
