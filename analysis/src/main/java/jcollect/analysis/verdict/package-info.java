/**
 * The statistics of every comparison: from the values that rows had in each run, to changes with
 * intervals and verdicts, and to the outcomes of gates. It knows nothing of profiles, tables or
 * text.
 */
package jcollect.analysis.verdict;
