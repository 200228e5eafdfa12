/** What every importer is given: the file's bytes or lines, the user's options, and a profile. */
package jcollect.readers.imports.foreign;
