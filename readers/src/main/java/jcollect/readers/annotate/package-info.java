/**
 * Finds the sources and remarks that belong to sampled code, while recording or afterwards. Reading
 * the compilers' formats is {@code remarks}'s business.
 */
package jcollect.readers.annotate;
