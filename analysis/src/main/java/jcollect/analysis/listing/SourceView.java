package jcollect.analysis.listing;

/**
 * What {@code jprof source} was asked for, beyond what every table takes.
 *
 * @param file the end of a path, or empty
 * @param all whole routines, and every remark
 * @param context lines to show around each hot loop
 */
public record SourceView(String file, boolean all, int context) {}
