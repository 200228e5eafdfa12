/** Writes a profile in other tools' formats, each of which says how the figures came to be. */
package jcollect.analysis.export;
