/**
 * Says whether a change helped, and how sure that is, for samples and spans alike: a {@code
 * Comparison} has {@code MatchedRows} and {@code Quantity}s, from which its sentences, tables,
 * gates and sweeps are made. Finding the same code is {@code match}'s job, and the statistics are
 * {@code verdict}'s.
 */
package jcollect.analysis.compare;
