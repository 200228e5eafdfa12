package jcollect.analysis.verdict;

import java.util.Locale;

/** What became of a gate. Of several gates' outcomes, the one that comes last here decides. */
public enum Outcome {
  PASSED,
  UNDECIDED,
  FAILED;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
