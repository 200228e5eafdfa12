package jcollect.readers.imports.gpulog;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.LaunchShape;

/** The units and launch shapes that Nsight Systems and Nsight Compute print. */
final class NsightUnits {
  private static final Pattern TIME = Pattern.compile("(?i)([num\u00b5\u03bc]?)s(?:ec(?:onds?)?)?");
  private static final Pattern SIZE = Pattern.compile("(?i)([KMGT]?)(i?)B(?:ytes?)?");
  private static final Pattern SHAPE =
      Pattern.compile("\\(? *(\\d{1,10})[,; ]+(\\d{1,10})[,; ]+(\\d{1,10}) *\\)?");

  private NsightUnits() {}

  /** How many nanoseconds or bytes a unit has; NaN for any other. A kilobyte has 1,000. */
  static double scale(String unit) {
    Matcher time = TIME.matcher(unit);
    if (time.matches()) {
      return switch (time.group(1).toLowerCase(Locale.ROOT)) {
        case "" -> 1e9;
        case "m" -> 1e6;
        case "n" -> 1;
        default -> 1e3;
      };
    }
    Matcher size = SIZE.matcher(unit);
    if (!size.matches()) {
      return Double.NaN;
    }
    int power =
        size.group(1).isEmpty() ? 0 : 1 + "KMGT".indexOf(size.group(1).toUpperCase(Locale.ROOT));
    return Math.pow(size.group(2).isEmpty() ? 1000 : 1024, power);
  }

  static boolean isTime(String unit) {
    return TIME.matcher(unit).matches();
  }

  /** One of {@code (64, 2, 1)} and {@code 64 2 1}. */
  static LaunchShape shape(String text) {
    Matcher shape = SHAPE.matcher(text);
    return shape.matches()
        ? shape(
            Double.parseDouble(shape.group(1)),
            Double.parseDouble(shape.group(2)),
            Double.parseDouble(shape.group(3)))
        : LaunchShape.NONE;
  }

  static LaunchShape shape(double x, double y, double z) {
    return x >= 1 && y >= 1 && z >= 1 && x + y + z < 1e15
        ? LaunchShape.of((long) x, (long) y, (long) z)
        : LaunchShape.NONE;
  }
}
