package jcollect.events.profile;

/** Something that a reader must know before believing the figures. */
public record Diagnostic(Level level, String text) {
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
}
