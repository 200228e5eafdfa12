/** Call trees: stacks of instructions as paths of routines, summed from the top or the bottom. */
package jcollect.analysis.calls;
