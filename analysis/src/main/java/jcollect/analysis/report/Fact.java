package jcollect.analysis.report;

import java.util.Locale;

/** The labelled lines that describe a run above its tables, in their order. */
public enum Fact {
  COMMAND,
  PROGRAM,
  RUN,
  /** The one thread that is reported on. */
  ONLY,
  COMPILER,
  MACHINE,
  IMPORTED,
  BASIS,
  PART,
  VARIABLES,
  HAD_TO_SET,
  RANKS;

  public String label() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
