package jcollect.events.profile;

/** What a weight of 1 stands for. */
public enum Unit {
  EVENTS(1),
  NANOSECONDS(1e9),
  /** Of a ratio that another tool worked out, and gave without its counts. */
  MILLIONTHS(1);

  private final double perShown;

  Unit(double perShown) {
    this.perShown = perShown;
  }

  /** Converts a weight to what reports and formulas use: events, or seconds. */
  public double shown(double weight) {
    return weight / perShown;
  }
}
