/** Where OpenMP threads and MPI ranks wait, from a profile's span totals. */
package jcollect.analysis.parallel;
