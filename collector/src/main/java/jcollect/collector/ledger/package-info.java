/**
 * {@code -openmp} and {@code -mpi}: loads the agent's companions beside either engine, and turns
 * the sums that they keep into a profile's accounts. It judges nothing.
 */
package jcollect.collector.ledger;
