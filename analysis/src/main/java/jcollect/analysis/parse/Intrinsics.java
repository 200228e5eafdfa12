package jcollect.analysis.parse;

import java.util.regex.Pattern;

/** Fortran's functions that only compute, element by element. Each is a pattern of names. */
public final class Intrinsics {
  static final String WHOLE = "i?d?n?int|ifix|floor|ceiling|iand|ior|ieor|ishft|iabs|m(in|ax)0";
  static final String GENERIC = "abs|min|max|mod|modulo|sign|dim|merge";
  static final String REAL =
      "[dc]?(sqrt|exp|a?log(10)?|a?(sin|cos|tan)h?|atan2|erfc?)|dabs|dsign|dmod|[ad]m(in|ax)1|real|dble|d?float"
          + "|sngl|d?cmplx|d?conjg|[ad]imag|dreal|aint|anint|hypot";

  private static final Pattern ANY =
      Pattern.compile(String.join("|", WHOLE, GENERIC, REAL), Pattern.CASE_INSENSITIVE);

  private Intrinsics() {}

  /** By its name alone, which an array could have too. */
  public static boolean isOne(Designator place) {
    return !place.isWhole() && ANY.matcher(place.path()).matches();
  }
}
