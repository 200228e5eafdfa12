/** The C library, through JNA, on 64-bit Linux. Nothing here knows what is being measured. */
package jcollect.collector.linux;
