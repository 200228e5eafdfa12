package jcollect.events.output;

/**
 * The command that writes a file, as far as that tells it from others at work in the same folder.
 *
 * @param host empty unless it records
 * @param startMillis when the command began
 * @param task its {@link ArrayTask}, or empty
 */
public record Author(String host, long startMillis, String task) {
  /** jprof, whose files are whole before they get a name. */
  public static final Author READER = new Author("", Long.MAX_VALUE, "");
}
