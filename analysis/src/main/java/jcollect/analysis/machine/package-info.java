/** Reports on what a machine can measure, from what {@code collector} found out by trying. */
package jcollect.analysis.machine;
