/** What can be measured on this machine, and whether its counters count what they claim to. */
package jcollect.collector.check;
