/**
 * What perf's events count on the processor that they were recorded on, and the ratios that follow.
 */
package jcollect.readers.imports.meaning;
