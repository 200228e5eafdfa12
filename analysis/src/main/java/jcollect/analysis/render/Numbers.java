package jcollect.analysis.render;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;

/** Numbers for people. An estimate gets three digits, since it has no more; an exact count all. */
public final class Numbers {
  private static final MathContext THREE_DIGITS = new MathContext(3, RoundingMode.HALF_EVEN);
  private static final String PREFIXES = " kMGTPE";

  /** What a quotient of a damaged file's figures may come to. */
  private static final String UNKNOWN = "?";

  private Numbers() {}

  /** 1,234,567. */
  public static String whole(long value) {
    StringBuilder digits = new StringBuilder(Long.toString(value));
    for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** "1 thread", "2 threads", "2 processes". */
  public static String of(long count, String noun) {
    return whole(count) + " " + noun + (count == 1 ? "" : noun.endsWith("s") ? "es" : "s");
  }

  /** To about three figures, in the units that caches are measured in. */
  public static String bytes(long bytes) {
    int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
    return new BigDecimal(bytes / Math.pow(1024, power))
            .round(new MathContext(bytes >> (10 * power) >= 1000 ? 4 : 3))
            .stripTrailingZeros()
            .toPlainString()
        + " "
        + List.of("B", "KiB", "MiB", "GiB", "TiB").get(power);
  }

  /** One decimal. What is not quite nothing, or not quite all, does not pass for it. */
  public static String percent(double fraction) {
    if (!Double.isFinite(100 * fraction)) {
      return UNKNOWN;
    }
    if (fraction > 0 && fraction < 0.0005) {
      return "<0.1%";
    }
    if (fraction < 1 && fraction >= 0.9995) {
      return ">99.9%";
    }
    return BigDecimal.valueOf(100 * fraction).setScale(1, RoundingMode.HALF_EVEN) + "%";
  }

  /** A change, with its sign; empty if it is not finite. */
  public static String signedPercent(double fraction) {
    if (!Double.isFinite(fraction)) {
      return "";
    }
    return fraction == 0
        ? "0%"
        : (fraction < 0 ? "-" : "+")
            + (Math.abs(fraction) < 0.0005 ? "0.0%" : percent(Math.abs(fraction)).replace(">", ""));
  }

  public static String seconds(double seconds) {
    if (seconds != 0 && Math.abs(seconds) < 0.9995e-4) {
      return Math.abs(seconds) < 0.9995e-6
          ? digits(seconds * 1e9) + " ns"
          : digits(seconds * 1e6) + " us";
    }
    return seconds != 0 && Math.abs(seconds) < 0.9995
        ? digits(seconds * 1000) + " ms"
        : digits(seconds) + " s";
  }

  /** An event's events or seconds. */
  public static String amount(double value, String unit, boolean uncertain) {
    if (unit.equals("s")) {
      return seconds(value);
    }
    return uncertain && value >= 1000 ? scaled(value) : whole(Math.round(value));
  }

  /** A metric's value. */
  public static String value(double value, String unit) {
    return unit.equals("%")
        ? digits(100 * value) + "%"
        : scaled(value) + (unit.matches("B.*|/.*|Hz|(?:flop|uop)/s|") ? "" : " ") + unit;
  }

  /** "48.0 Gflop/s". */
  public static String flops(double perSecond) {
    return digits(perSecond / 1e9) + " Gflop/s";
  }

  /** A metric's value, and its interval: 93.0% (85.0-102). */
  public static String range(double value, double low, double high, String unit) {
    double factor = unit.equals("%") ? 100 : 1;
    return value(value, unit)
        + " ("
        + scaled(factor * low)
        + (low < 0 ? " to " : "-")
        + scaled(factor * high)
        + ")";
  }

  /** "minimum 1 s, mean 2 s, maximum 3 s", given how to write one value. */
  public static String spread(DoubleSummaryStatistics values, DoubleFunction<String> format) {
    return "minimum "
        + format.apply(values.getMin())
        + ", mean "
        + format.apply(values.getAverage())
        + ", maximum "
        + format.apply(values.getMax());
  }

  private static String scaled(double value) {
    double rest = value;
    int power = 0;
    while (Math.abs(rest) >= 999.5 && power < PREFIXES.length() - 1) {
      rest /= 1000;
      power++;
    }
    return digits(rest) + (power == 0 ? "" : PREFIXES.substring(power, power + 1));
  }

  private static String digits(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return value == 0 ? "0" : UNKNOWN;
    }
    BigDecimal rounded = BigDecimal.valueOf(value).round(THREE_DIGITS);
    rounded = rounded.setScale(rounded.scale() + 3 - rounded.precision(), RoundingMode.UNNECESSARY);
    return Math.abs(value) < 1e-5 || Math.abs(value) >= 1e9
        ? rounded.toString()
        : rounded.toPlainString();
  }
}
