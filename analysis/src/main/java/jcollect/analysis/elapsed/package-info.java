/**
 * Wall-clock time: of every routine by samples, of traced routines and regions by their spans; and
 * keeping any report to a part of the run.
 */
package jcollect.analysis.elapsed;
