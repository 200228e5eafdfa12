package jcollect.events.profile;

import java.util.Locale;

/** How a number came to be, which decides what may be said of its error. */
public enum Basis {
  SAMPLED,
  COUNTED,
  SIMULATED,
  TRACED;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
