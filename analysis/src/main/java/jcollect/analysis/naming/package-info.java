/** Gives data objects the names that the source has for them. Counting is left to {@code query}. */
package jcollect.analysis.naming;
