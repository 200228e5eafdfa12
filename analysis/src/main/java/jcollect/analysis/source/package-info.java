/**
 * What the stored text says: its loops and routines, and which loop each remark concerns. It knows
 * nothing of counts.
 */
package jcollect.analysis.source;
