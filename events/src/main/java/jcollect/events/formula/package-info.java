/**
 * The language of metrics: its syntax, and its meaning over a set of events. Where the counts come
 * from, and how sure they are, is left to the caller.
 */
package jcollect.events.formula;
