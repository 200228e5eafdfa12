/** Reads the files of callgrind and cachegrind, and of the other tools that write their format. */
package jcollect.readers.imports.callgrind;
