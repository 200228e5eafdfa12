/**
 * From the names that {@code -trace} gives to plans by which the agent diverts those routines'
 * entries. All that decides whether that is safe is here; the agent only carries the plans out.
 */
package jcollect.collector.trace;
