/** Reads a folder of ranks' profiles as one profile, a file at a time. */
package jcollect.readers.imports.ranks;
