/**
 * The probes of {@code -openmp} and {@code -mpi} ({@code src/main/c/parallel}), and reading the
 * totals that they keep into a profile. What the figures mean is left to analysis.
 */
package jcollect.collector.parallel;
