package jcollect.analysis.source;

import java.util.Locale;
import java.util.regex.Pattern;

/** The language in which to read a line, or to give advice. */
public enum Syntax {
  C,
  FORTRAN;

  private static final Pattern FORTRAN_FILE =
      Pattern.compile("(?i)\\.(f|for|ftn|fpp|f77|f90|f95|f03|f08|f18|cuf|fypp)$");

  /** A name, or other text, as it is compared: Fortran's letters have no case. */
  public String key(String text) {
    return this == FORTRAN ? text.toLowerCase(Locale.ROOT) : text;
  }

  public static Syntax of(String file) {
    return FORTRAN_FILE.matcher(file).find() ? FORTRAN : C;
  }
}
