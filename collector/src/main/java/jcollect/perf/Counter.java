package jcollect.perf;

import java.util.BitSet;

/**
 * One event as it will be opened on one kind of core.
 *
 * @param measure its index in the profile
 * @param pmu the kind of core; for a software event, "software"
 */
public record Counter(int measure, String pmu, BitSet cpus, PerfAttr attr) {}
