package jcollect.events.base;

import java.util.OptionalDouble;

/** Numbers without sign or grouping, whose decimal mark is a point or a comma. */
public final class Decimals {
  private Decimals() {}

  /** Empty if the text is no such number. */
  public static OptionalDouble parse(String text) {
    return text.matches("[0-9]{1,12}(?:[.,][0-9]{0,12})?|[.,][0-9]{1,12}")
        ? OptionalDouble.of(value(text))
        : OptionalDouble.empty();
  }

  /** Likewise, but empty too where its comma could separate thousands. */
  public static OptionalDouble parseUnambiguous(String text) {
    return isAmbiguous(text) ? OptionalDouble.empty() : parse(text);
  }

  /** Whether a reader could take its comma for either mark, as in {@code 1,500}. */
  public static boolean isAmbiguous(String text) {
    return text.matches("[1-9][0-9]*,[0-9]{3}");
  }

  /** The value of a text whose form the caller has checked. */
  public static double value(String number) {
    return Double.parseDouble(number.replace(',', '.'));
  }
}
