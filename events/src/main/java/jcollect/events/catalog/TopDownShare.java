package jcollect.events.catalog;

import java.util.Optional;

/**
 * The metrics of {@code -topdown}. A processor has those for which {@link TopDown} has formulas.
 */
public enum TopDownShare {
  RETIRING(true, "Share of the pipeline's slots that did useful work."),
  BAD_SPECULATION(true, "Share of slots lost to wrong predictions, mostly of branches."),
  FRONTEND_BOUND(true, "Share of slots that waited for instructions to be fetched and decoded."),
  BACKEND_BOUND(true, "Share of slots that waited for data, or for a unit to execute on."),
  MEMORY_BOUND(false, "The part of BACKEND_BOUND that waited for caches and memory."),
  CORE_BOUND(false, "The part of BACKEND_BOUND that waited for a unit, or an earlier result."),
  SMT_CONTENTION(false, "Share of slots that went to the other thread of the core."),
  FRONTEND_IDLE(true, "Share of cycles in which the front end had no instruction."),
  BACKEND_IDLE(true, "Share of cycles in which the back end took no instruction."),
  L2_MISS_IDLE(false, "Share of cycles in which the back end waited for data that missed L2.");

  private final boolean essential;
  private final String about;

  TopDownShare(boolean essential, String about) {
    this.essential = essential;
    this.about = about;
  }

  /** Whether a recording is pointless if the processor has this share and cannot count it. */
  public boolean isEssential() {
    return essential;
  }

  public String about() {
    return about;
  }

  public static Optional<TopDownShare> named(String name) {
    for (TopDownShare share : values()) {
      if (share.name().equalsIgnoreCase(name)) {
        return Optional.of(share);
      }
    }
    return Optional.empty();
  }
}
