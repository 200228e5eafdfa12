package jcollect.profile;

/** The privilege levels in which an event is counted. */
public enum Scope {
  USER("user code"),
  KERNEL("kernel code"),
  BOTH("user and kernel code");

  private final String words;

  Scope(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }
}
