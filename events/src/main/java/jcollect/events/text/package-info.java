/**
 * The one way from a user's file to text: gzip, encodings and line ends, in bounded memory. What
 * the lines mean is left to the reader of each format.
 */
package jcollect.events.text;
