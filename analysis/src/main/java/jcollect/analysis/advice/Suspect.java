package jcollect.analysis.advice;

import java.util.List;
import java.util.Optional;
import jcollect.events.profile.Access;
import jcollect.events.profile.Cause;

/**
 * What one rule makes of one walk at one level.
 *
 * @param weight as in {@link Finding}
 * @param reuses those of its samples that the rule rests on
 * @param partner for a fusion, the other loop
 */
record Suspect(
    Walk walk,
    Cause cause,
    Finding.Remedy remedy,
    long misses,
    double weight,
    List<Access.Reuse> reuses,
    Optional<HotLoop> partner) {
  Suspect(Walk walk, Cause cause, Finding.Remedy remedy, long misses, double weight) {
    this(walk, cause, remedy, misses, weight, List.of(), Optional.empty());
  }
}
