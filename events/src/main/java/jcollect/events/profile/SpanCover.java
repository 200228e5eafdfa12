package jcollect.events.profile;

/**
 * The time in which at least one thread of a run was within a site.
 *
 * @param context any thread of that run; a later row for the same site and context replaces this
 * @param unlisted how many of the instances the timeline had no room for
 */
public record SpanCover(int site, int context, long nanos, long unlisted) {}
