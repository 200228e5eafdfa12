package jcollect.readers.imports.meaning;

import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;

/**
 * What one of perf's events counts.
 *
 * @param standard the standard event that it is, or empty
 * @param opened its code in words, or its name where that is unknown
 */
public record Meaning(String standard, String opened, Unit unit, String about, String caveat) {
  /** The same event, where it must feed no built-in metric. */
  public Meaning unnamed() {
    return new Meaning("", opened, unit, about, caveat);
  }

  public Measure sampled(String name, Scope scope, long period, long frequencyHz, int precision) {
    return new Measure(
        name,
        standard,
        opened,
        unit,
        Basis.SAMPLED,
        scope,
        period,
        frequencyHz,
        precision,
        about,
        caveat);
  }

  public Measure counted(String name, Scope scope) {
    return new Measure(
        name, standard, opened, unit, Basis.COUNTED, scope, 0, 0, Measure.NO_SKID, about, caveat);
  }
}
