package jcollect.analysis.match;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.UserError;

/** What {@code -rename OLD=NEW} says: the first routine's counts belong with the second's. */
public record Rename(String from, String to) {
  public static Rename parse(String text) {
    // The sign that divides them is not one of operator== or operator+=.
    Matcher parts =
        Pattern.compile("((?:operator ?(?:=|[-+*/%^&|<>!]{0,2})=|[^=])++)=(.+)")
            .matcher(text.length() > 2000 ? "" : text);
    if (!parts.matches() || parts.group(1).isBlank() || parts.group(2).isBlank()) {
      throw new UserError(
          "cannot use -rename " + text,
          "it does not name two routines",
          "write, say: -rename sweep=sweep_tiled");
    }
    return new Rename(parts.group(1).strip(), parts.group(2).strip());
  }
}
