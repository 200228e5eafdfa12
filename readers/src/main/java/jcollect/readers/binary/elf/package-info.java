/**
 * Reads ELF files: headers, sections, symbols and PLT stubs. What a name means is left to {@code
 * symbols}, and the debug sections' content to {@code dwarf}.
 */
package jcollect.readers.binary.elf;
