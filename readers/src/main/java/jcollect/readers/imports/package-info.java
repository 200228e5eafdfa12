/**
 * Opens whatever a user names as a profile: knows its format by its content, unpacks it, and has an
 * importer write the ordinary model. The formats' own readers are in the packages below.
 */
package jcollect.readers.imports;
