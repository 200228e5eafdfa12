package jcollect.collector.arrays;

import java.util.List;

/**
 * What heap.c tells: {@code Event} there.
 *
 * @param tid of a stack's thread
 * @param calls runtime addresses, innermost first
 */
public record HeapEvent(
    Kind kind, long timeNanos, int pid, int tid, long address, long bytes, List<Long> calls) {
  /** The first is not heap.c's: it says that events are missing from here on. */
  public enum Kind {
    LOST,
    ALLOCATED,
    MAPPED,
    STACK,
    FREED,
    UNMAPPED
  }
}
