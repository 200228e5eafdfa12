package jcollect.cli.output;

/** What the running command writes of itself: its version, and when it started. */
public final class ThisProcess {
  private static long startMillis;

  private ThisProcess() {}

  /** The time of the first call, which is the entry point's first act. */
  public static synchronized long startMillis() {
    if (startMillis == 0) {
      startMillis = System.currentTimeMillis();
    }
    return startMillis;
  }

  public static String version() {
    String version = ThisProcess.class.getPackage().getImplementationVersion();
    return version == null ? "(unpackaged)" : version;
  }
}
