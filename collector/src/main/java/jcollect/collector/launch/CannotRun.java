package jcollect.collector.launch;

import jcollect.events.base.UserError;

/** The command did not start, for a reason that a shell would report with its own status. */
public final class CannotRun extends RuntimeException {
  public static final int OWN_FAILURE = 125;
  static final int NOT_EXECUTABLE = 126;
  static final int NOT_FOUND = 127;

  private static final long serialVersionUID = 1;

  private final int status;
  private final UserError error;

  CannotRun(int status, String command, String observed, String remedy) {
    super(command + ": " + observed);
    this.status = status;
    this.error = new UserError("cannot run '" + command + "'", observed, remedy);
  }

  public int status() {
    return status;
  }

  public UserError error() {
    return error;
  }
}
