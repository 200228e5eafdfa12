package jcollect.collector.machine;

import java.util.BitSet;
import jcollect.events.catalog.CpuId;
import jcollect.events.catalog.Family;

/**
 * Cores that share a PMU and a catalogue family. A hybrid processor has several kinds.
 *
 * @param cpus those of this kind that the run may use
 */
public record CoreKind(Pmu pmu, BitSet cpus, CpuId id, Family family) {
  public String name() {
    return pmu.name();
  }
}
