/**
 * Reads what PGI's and NVIDIA's tools print into a job's log: the accelerator's timing data, and
 * the tables of nvprof and PGPROF. Explaining them is left to {@code analysis.gpu}.
 */
package jcollect.readers.imports.gpulog;
