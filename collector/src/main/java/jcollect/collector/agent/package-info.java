/**
 * The probe that keeps spans ({@code src/main/c/agent}), and the timeline that places samples in
 * them. What the spans are of is left to the probes that use it.
 */
package jcollect.collector.agent;
