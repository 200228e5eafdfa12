package jcollect.collector.hazard;

/**
 * An instruction that Valgrind runs otherwise than the processor does.
 *
 * @param extension its instruction set, or the routine that it calls, where that helps; or empty
 */
record Sighting(long address, Effect effect, String extension) {}
