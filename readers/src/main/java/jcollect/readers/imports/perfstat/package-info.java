/**
 * Reads what {@code perf stat} prints, in its human, separated and JSON forms and in any locale.
 */
package jcollect.readers.imports.perfstat;
