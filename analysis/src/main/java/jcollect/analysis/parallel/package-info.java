/** Where OpenMP threads and MPI ranks wait, from a profile's accounts. */
package jcollect.analysis.parallel;
