/** What lies at the runtime addresses of a process: its mappings, and code that it generated. */
package jcollect.readers.binary.space;
