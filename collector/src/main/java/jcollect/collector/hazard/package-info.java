/**
 * Finds, in a program's own code, what Valgrind would change or kill. What is done about that is
 * left to {@code simulate}.
 */
package jcollect.collector.hazard;
