package jcollect.render;

/** One value of a table. */
public sealed interface Cell {
  /** Text, which may be a user's and so may hold anything. */
  record Text(String text) implements Cell {}

  /** An identifier, such as a line number; or a plain count. */
  record Whole(long value) implements Cell {}

  /** A number with no error to state. */
  record Real(double value) implements Cell {}

  /** An event's events or seconds, its share of the total (NaN if that is 0), and its samples. */
  record Amount(double value, double share, long samples) implements Cell {}

  /** A metric's value with its 95% interval. */
  record Range(double value, double low, double high) implements Cell {}

  /** What is unknown, which is never shown as 0. */
  record Missing() implements Cell {}

  Cell MISSING = new Missing();

  /** Text, or nothing known if it is empty. */
  static Cell of(String text) {
    return text.isEmpty() ? MISSING : new Text(text);
  }
}
