/**
 * Sampling through {@code perf_event_open}: rings, their records, and the processes that those
 * describe. Which events to open is decided in {@code counters}.
 */
package jcollect.collector.perf;
