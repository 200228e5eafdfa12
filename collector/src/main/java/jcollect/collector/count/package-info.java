/**
 * Counts events without sampling them: for the whole command, or by thread and span with the agent
 * (C in {@code agent/counters.c} and {@code counts.c}); and the traffic of the memory controllers.
 * Choosing the events is left to {@code jcollect.plan}.
 */
package jcollect.collector.count;
