package jcollect.events.profile;

/** One outermost instance, in nanoseconds from the start of its run. */
public record Span(int site, int context, long startNanos, long endNanos) {}
