/**
 * The probes of {@code -openacc} and {@code -cuda} ({@code src/main/c/accelerator}), and reading
 * their tables into a profile. What the figures mean is left to analysis.
 */
package jcollect.collector.accelerator;
