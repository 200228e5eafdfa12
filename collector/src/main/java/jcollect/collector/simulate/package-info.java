/**
 * The engine for machines without counters: it builds our Valgrind tool, runs the command under it,
 * and reads its counts. The caches themselves are modelled in {@code src/main/c/model}.
 */
package jcollect.collector.simulate;
