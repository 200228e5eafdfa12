/** Compiles the native helpers, which travel as source, into the user's cache on first use. */
package jcollect.collector.helper;
