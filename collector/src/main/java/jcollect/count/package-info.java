/** Counts events without sampling them. Choosing the events is left to {@code jcollect.plan}. */
package jcollect.count;
