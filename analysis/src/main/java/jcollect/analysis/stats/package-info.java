/** The error of sampled figures. It knows nothing of profiles. */
package jcollect.analysis.stats;
