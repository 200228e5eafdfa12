/**
 * Sums a profile's samples into rows, and works out their metrics. Presentation is {@code
 * report}'s.
 */
package jcollect.analysis.query;
