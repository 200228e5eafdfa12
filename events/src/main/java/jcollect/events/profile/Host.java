package jcollect.events.profile;

import java.util.List;

/**
 * The measured machine.
 *
 * @param family the catalogue's name for the processor; names are joined by {@code +} on hybrids
 * @param cpus how many the run was allowed
 * @param vectorBits the length of Arm's scalable vectors; 128 where there are none
 */
public record Host(
    String name,
    String kernel,
    String architecture,
    String processor,
    String family,
    int cpus,
    int vectorBits,
    List<CacheLevel> caches) {
  /** In an imported run, what is unknown is empty, or 0. */
  public static final Host UNKNOWN = new Host("", "", "", "", "", 0, 0, List.of());
}
