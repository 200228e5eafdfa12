package jcollect.cli.options;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Decimals;
import jcollect.events.base.UserError;

/** Lengths of time in options: seconds, unless {@code ms}, {@code min} or {@code h} follows. */
public final class Seconds {
  private static final Pattern TIME =
      Pattern.compile("([0-9]{1,6}(?:[.,][0-9]{0,9})?|[.,][0-9]{1,9}) ?(ms|s|m|min|h|)");

  private Seconds() {}

  public static long nanos(Options.Given given, String option) {
    String text = given.text(option, "").strip();
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (!time.matches() || Decimals.isAmbiguous(time.group(1))) {
      throw new UserError(
          "cannot use -" + option + " " + text,
          "it is not a plain number of seconds, below a million",
          "write, say, 2, 0.5, 250ms or 3min");
    }
    double unit =
        switch (time.group(2)) {
          case "ms" -> 1e6;
          case "m", "min" -> 60e9;
          case "h" -> 3600e9;
          default -> 1e9;
        };
    return Math.round(Decimals.value(time.group(1)) * unit);
  }
}
