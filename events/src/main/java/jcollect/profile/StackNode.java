package jcollect.profile;

/**
 * A node of the prefix tree of call stacks. Without stacks, every location is a root.
 *
 * @param caller an earlier node, {@link #ROOT}, or {@link #TRUNCATED} where callers are missing
 */
public record StackNode(int caller, int location) {
  public static final int ROOT = -1;
  public static final int TRUNCATED = -2;
}
