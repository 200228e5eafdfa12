/** Turns what the user asked for into an engine, or into the reason why there can be none. */
package jcollect.collector.plan;
