package jcollect.events.base;

/** The machine on which this JVM runs. */
public final class Host {
  private Host() {}

  /** Whether this is arm64; the other architecture that can record is x86-64. */
  public static boolean isArm() {
    return "aarch64".equals(System.getProperty("os.arch"));
  }
}
