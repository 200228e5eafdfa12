package jcollect.events.catalog;

import java.util.List;
import java.util.Locale;

/**
 * Whether an event, a set, a metric or a constant can be had, and what it is. What is unknown is
 * empty.
 *
 * @param reason why it is not counted
 * @param definition an event's code, a set's members, or a metric's formula
 * @param source where an event's code was published
 * @param precision whether an event's samples name their exact instruction, and its data
 */
public record Availability(
    Kind kind,
    String name,
    Status status,
    String reason,
    String definition,
    String about,
    String caveat,
    List<String> aliases,
    String source,
    String precision) {
  /** In the order in which they are listed. */
  public enum Kind {
    EVENT,
    SET,
    METRIC,
    CONSTANT;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Worst first. */
  public enum Status {
    UNAVAILABLE,
    /** It needs an event that the list does not have. */
    UNTRIED,
    SIMULATED,
    /** The catalogue has it, for a processor that is not here. */
    LISTED,
    COUNTED,
    /** Of a constant, which needs no counter. */
    NONE;

    public String word() {
      return this == NONE ? "" : name().toLowerCase(Locale.ROOT);
    }
  }

  public Availability(
      Kind kind, String name, Status status, String reason, String definition, String about) {
    this(kind, name, status, reason, definition, about, "", List.of(), "", "");
  }
}
