/**
 * Turns addresses into a profile's routines, lines, call paths and stored sources, for a live run
 * and an imported one alike.
 */
package jcollect.readers.recording;
