package jcollect.profile;

import java.util.List;

/**
 * One instruction.
 *
 * @param symbol the ELF symbol around it as the file spells it, or empty
 * @param frames its inline chain, innermost first; empty where nothing is known
 */
public record Location(int module, long fileOffset, String symbol, List<Frame> frames) {}
