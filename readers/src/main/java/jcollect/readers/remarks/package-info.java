/**
 * Reads what compilers say of their optimisations, from logs, reports and binaries, into one model.
 * Matching a remark to a sampled file, and to a loop in it, is left to others.
 */
package jcollect.readers.remarks;
