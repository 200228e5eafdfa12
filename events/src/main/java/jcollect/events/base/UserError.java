package jcollect.events.base;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;

/** A failure that the user can mend. Anything else that is thrown is our own bug. */
public final class UserError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String problem;
  private final String observed;
  private final String remedy;
  private String excerpt = "";
  private int caret;

  /** Takes what failed, what we observed, and the smallest step that helps. */
  public UserError(String problem, String observed, String remedy) {
    super(problem + ": " + observed + "; " + remedy);
    this.problem = problem;
    this.observed = observed;
    this.remedy = remedy;
  }

  public UserError(String problem, IOException observed, String remedy) {
    this(problem, reason(observed), remedy);
  }

  /** The system's reason for a failed file operation, without the path or a class name. */
  public static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason = failure instanceof FileSystemException f ? f.getReason() : failure.getMessage();
    return reason == null ? "input/output error" : reason.toLowerCase(Locale.ROOT);
  }

  /** Adds the line of input at fault, and the index in it that a caret should point to. */
  public UserError at(String line, int index) {
    excerpt = line;
    caret = Math.max(0, Math.min(index, line.length()));
    return this;
  }

  /** The line at fault, or empty. */
  public String excerpt() {
    return excerpt;
  }

  public int caret() {
    return caret;
  }

  public String problem() {
    return problem;
  }

  public String observed() {
    return observed;
  }

  public String remedy() {
    return remedy;
  }
}
