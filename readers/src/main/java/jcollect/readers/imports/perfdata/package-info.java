/**
 * Reads {@code perf.data}; see perf.data-file-format.txt in Linux. This is the container and the
 * replay of a recording: the kernel's own records go through the decoder that serves live rings.
 */
package jcollect.readers.imports.perfdata;
