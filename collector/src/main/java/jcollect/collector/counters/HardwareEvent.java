package jcollect.collector.counters;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import jcollect.collector.perf.Refusal;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;

/**
 * An event with its codes on this machine. The kernel's software events pass for these too.
 *
 * @param name its column
 * @param meaning the standard event that it is here, or empty
 * @param period 0 to steer towards the sampling interval
 * @param group events with the same group, unless empty, are counted together where they can be
 * @param common whether ordinary code must move it, so that a reading of 0 means a dead counter
 * @param targets one for each kind of core that has it
 * @param missing why there are no targets
 */
public record HardwareEvent(
    String name,
    String meaning,
    Unit unit,
    Scope scope,
    long period,
    String group,
    boolean common,
    String about,
    String caveat,
    List<Target> targets,
    Optional<Refusal> missing) {

  /**
   * The event on one kind of core.
   *
   * @param bestPrecision the highest {@code precise_ip} that would mean what it says
   * @param hasAddresses whether its samples, at that precision, give the address of the data
   * @param leader an event that must lead its group, or the kernel refuses it
   */
  public record Target(
      String pmu,
      BitSet cpus,
      EventCode code,
      int bestPrecision,
      boolean hasAddresses,
      Optional<EventCode> leader) {
    /** An event that is not precise, and needs no leader. */
    public Target(String pmu, BitSet cpus, EventCode code) {
      this(pmu, cpus, code, 0, false, Optional.empty());
    }
  }

  public HardwareEvent named(String column) {
    return new HardwareEvent(
        column, meaning, unit, scope, period, group, common, about, caveat, targets, missing);
  }

  public HardwareEvent inGroup(String other) {
    return new HardwareEvent(
        name, meaning, unit, scope, period, other, common, about, caveat, targets, missing);
  }

  /**
   * This event, to be sampled where its interrupt arrives, and not at the instruction that caused
   * it.
   */
  public HardwareEvent imprecise() {
    List<Target> plain =
        targets.stream().map(t -> new Target(t.pmu, t.cpus, t.code, 0, false, t.leader)).toList();
    return new HardwareEvent(
        name, meaning, unit, scope, period, group, common, about, caveat, plain, missing);
  }

  public boolean hasAddresses() {
    return targets.stream().anyMatch(Target::hasAddresses);
  }

  public boolean isSoftware() {
    return !targets.isEmpty() && targets.get(0).code().isSoftware();
  }

  /** The codes, each behind its PMU's name where there are several. */
  public String opened() {
    StringJoiner text = new StringJoiner(" + ");
    for (Target target : targets) {
      text.add((targets.size() > 1 ? target.pmu() + " " : "") + target.code().describe());
    }
    return text.toString();
  }
}
