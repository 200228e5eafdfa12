/**
 * Says whether a change helped, and how sure that is. Finding the same code is {@code match}'s job.
 */
package jcollect.analysis.compare;
