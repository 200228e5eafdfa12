/**
 * Turns the simulator's causes, strides and reuse distances into findings and miss curves. Rules
 * judge, {@code Remedies} has the words, and the reports lay them out.
 */
package jcollect.analysis.advice;
