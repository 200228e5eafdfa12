package jcollect.analysis.render;

/**
 * Where text goes.
 *
 * @param width in characters; {@link #UNLIMITED} for a file or a pipe
 */
public record Terminal(int width, boolean colour, boolean unicode) {
  public static final int UNLIMITED = 1 << 20;

  private static final int PROSE_WIDTH = 100;

  /** Sentences are hard to read across a very wide window. */
  int proseWidth() {
    return Math.min(width, PROSE_WIDTH);
  }

  String bold(String text) {
    return styled("1", text);
  }

  String alarming(String text) {
    return styled("1;33", text);
  }

  String aside(String text) {
    return styled("36", text);
  }

  private String styled(String code, String text) {
    return colour ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
