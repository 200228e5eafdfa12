/**
 * Finds the same code in several profiles, through rebuilds, renamings and edits. Judging the
 * differences is {@code compare}'s job.
 */
package jcollect.analysis.match;
