/**
 * Decides what is said of a profile: its summary, its tables and its caveats. {@code render} prints
 * it.
 */
package jcollect.analysis.report;
