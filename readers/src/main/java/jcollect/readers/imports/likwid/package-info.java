/**
 * Reads the tables and CSV of {@code likwid-perfctr} and {@code likwid-mpirun}, as counted totals.
 */
package jcollect.readers.imports.likwid;
