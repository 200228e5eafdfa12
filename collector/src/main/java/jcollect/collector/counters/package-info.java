/**
 * From an event's name to a counter that is known to count: the catalogue, {@code /sys} and libpfm4
 * give codes, and trials on our own thread say whether to believe them.
 */
package jcollect.collector.counters;
