package jcollect.readers.binary.symbols;

import java.util.List;
import jcollect.events.profile.Frame;

/**
 * What a binary says of one of its bytes.
 *
 * @param address the ELF virtual address, or -1 for a byte that is not loaded
 * @param symbol the ELF symbol as it is spelled there, without its version; or empty
 * @param frames the inline chain, innermost first; empty when nothing is known
 * @param producer the compiler and its flags, or empty
 * @param unoptimised whether it is known to have been compiled without optimisation
 */
public record Resolution(
    long address, String symbol, List<Frame> frames, String producer, boolean unoptimised) {
  public Resolution(long address, String symbol, List<Frame> frames) {
    this(address, symbol, frames, "", false);
  }

  public Resolution {
    frames = List.copyOf(frames);
  }
}
