package jcollect.events.profile;

import java.util.Optional;
import jcollect.events.base.UserError;

/** Something that a reader must know before believing the figures. */
public record Diagnostic(Level level, String text) {
  /** Profiles store only the text, so these words are part of their format. */
  private static final String SAW_NOTHING = " saw nothing: ";

  /** How much it matters, most first. */
  public enum Level {
    /** Part of the run is missing. */
    PARTIAL,
    WARNING,
    NOTE
  }

  public static Diagnostic partial(String text) {
    return new Diagnostic(Level.PARTIAL, text);
  }

  public static Diagnostic warning(String text) {
    return new Diagnostic(Level.WARNING, text);
  }

  public static Diagnostic note(String text) {
    return new Diagnostic(Level.NOTE, text);
  }

  /** Warns that an option recorded nothing. Takes the cause, and after a full stop the remedy. */
  public static Diagnostic sawNothing(String option, String why) {
    return warning(option + SAW_NOTHING + why);
  }

  /** If this is that warning for the option, an error with its cause and remedy. */
  public Optional<UserError> whyNothing(String option, String problem) {
    int at = text.indexOf(option + SAW_NOTHING);
    if (at < 0) {
      return Optional.empty();
    }
    String[] parts = text.substring(at + option.length() + SAW_NOTHING.length()).split("\\. ", 2);
    return Optional.of(
        new UserError(problem, parts[0], parts[parts.length - 1].replaceFirst("\\.$", "")));
  }
}
