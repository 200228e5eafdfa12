package jcollect.collector.counters;

import java.util.List;
import java.util.Optional;
import jcollect.collector.perf.Refusal;

/** What a name stands for, before a specification's period, mask and scope are applied. */
record Found(
    String name,
    String meaning,
    String about,
    String caveat,
    List<HardwareEvent.Target> targets,
    Optional<Refusal> missing) {

  static Found refused(String name, String meaning, String about, Refusal why) {
    return new Found(name, meaning, about, "", List.of(), Optional.of(why));
  }
}
