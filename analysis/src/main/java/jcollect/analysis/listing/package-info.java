/**
 * Source, instructions and remarks, set beside the counts. Finding loops is {@code source}'s job.
 */
package jcollect.analysis.listing;
