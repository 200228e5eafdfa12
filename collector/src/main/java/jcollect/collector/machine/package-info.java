/**
 * What {@code /proc} and {@code /sys} say of the machine. They can be wrong about counters, so
 * {@code perf} probes before it believes them.
 */
package jcollect.collector.machine;
