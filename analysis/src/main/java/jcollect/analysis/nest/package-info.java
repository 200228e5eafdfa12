/**
 * Reads a loop nest's bounds and subscripts from a profile's source, and says which changes of
 * order they allow. It has a parser but no compiler: what it cannot read is unsure, and different
 * names are taken to be different data. Whether a change is worth making is left to {@code advice}.
 */
package jcollect.analysis.nest;
