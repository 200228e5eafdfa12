/**
 * Follows a sampled program's variables, blocks and stacks, so that a data address has an object.
 * The simulator does that for itself, and naming objects after the source is left to analysis.
 */
package jcollect.collector.arrays;
