/** A binary's static variables, found by address. */
package jcollect.readers.binary.data;
