/**
 * Turns an offset in a binary into routines, files and lines, named as the source names them. The
 * formats are left to {@code elf} and {@code dwarf}, and knowing what was mapped where to callers.
 */
package jcollect.readers.binary.symbols;
