package jcollect.collector.trace;

import java.util.List;

/** What one processor's code allows at the entries of a binary's routines. */
interface Entries {
  /** Moves the instructions that a jump will cover. */
  Patch divert(long address, long size) throws Untraceable;

  /** Where a routine's direct calls go, or else its direct jumps out of itself. */
  List<Long> targets(long address, long size, boolean calls);
}
