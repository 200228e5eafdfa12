package jcollect.analysis.naming;

import java.util.regex.Pattern;

/** The language in which to read a line, or to give advice. */
public enum Syntax {
  C,
  FORTRAN;

  private static final Pattern FORTRAN_FILE =
      Pattern.compile("(?i)\\.(f|for|ftn|fpp|f77|f90|f95|f03|f08|f18|cuf|fypp)$");

  public static Syntax of(String file) {
    return FORTRAN_FILE.matcher(file).find() ? FORTRAN : C;
  }
}
