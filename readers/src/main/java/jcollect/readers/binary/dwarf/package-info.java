/**
 * Reads DWARF 2 to 5, a compilation unit at a time and only on demand: which entries and lines an
 * address belongs to. Finding debug files and making names are left to {@code symbols}.
 */
package jcollect.readers.binary.dwarf;
