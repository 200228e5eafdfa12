package jcollect.events.profile;

/**
 * A node of the prefix tree of call stacks. Without stacks, every location is a root.
 *
 * @param caller an earlier node, {@link #ROOT}, or {@link #TRUNCATED} where callers are missing
 * @param object the {@link DataObject} that a sample's instruction touched, or {@link #NO_OBJECT}
 */
public record StackNode(int caller, int location, int object) {
  public static final int NO_OBJECT = -1;
  public static final int ROOT = -1;
  public static final int TRUNCATED = -2;

  public StackNode(int caller, int location) {
    this(caller, location, NO_OBJECT);
  }
}
