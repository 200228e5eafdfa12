/**
 * From addresses to a profile on disk: the output file, symbols, sources, and the life of one
 * recording. Where the addresses come from is an {@link jcollect.collector.record.Engine}'s
 * business.
 */
package jcollect.collector.record;
