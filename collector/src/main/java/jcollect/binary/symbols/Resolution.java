package jcollect.binary.symbols;

import java.util.List;
import jcollect.profile.Frame;

/**
 * What a binary says of one of its bytes.
 *
 * @param address the ELF virtual address, or -1 for a byte that is not loaded
 * @param symbol the ELF symbol as it is spelled there, without its version; or empty
 * @param frames the inline chain, innermost first; empty when nothing is known
 */
public record Resolution(long address, String symbol, List<Frame> frames) {
  public Resolution {
    frames = List.copyOf(frames);
  }
}
