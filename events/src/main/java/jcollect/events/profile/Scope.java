package jcollect.events.profile;

/** The privilege levels in which an event is counted. */
public enum Scope {
  USER("user code", ":u"),
  KERNEL("kernel code", ":k"),
  BOTH("user and kernel code", ":uk");

  private final String words;

  private final String suffix;

  Scope(String words, String suffix) {
    this.words = words;
    this.suffix = suffix;
  }

  /** As perf spells it after an event's name. */
  public String suffix() {
    return suffix;
  }

  public String words() {
    return words;
  }
}
