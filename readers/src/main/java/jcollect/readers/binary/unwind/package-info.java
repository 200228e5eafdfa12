/**
 * From registers and stack memory to return addresses, by the call frame information of DWARF
 * section 6.4. Where the registers and the memory come from, and what the addresses are called, is
 * left to others.
 */
package jcollect.readers.binary.unwind;
