/**
 * The layout of the kernel's perf_event attributes and records, which a live ring and a perf.data
 * file share. Opening events is left to the collector.
 */
package jcollect.readers.perf;
