package jcollect.perf;

/** What reading an event's descriptor gives, its inherited copies included. */
public record Reading(long count, long enabledNanos, long runningNanos, long lostSamples) {}
