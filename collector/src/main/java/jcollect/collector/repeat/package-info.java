/** Runs commands many times, each into one profile. What the runs show is {@code compare}'s. */
package jcollect.collector.repeat;
