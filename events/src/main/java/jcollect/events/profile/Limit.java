package jcollect.events.profile;

/**
 * The part of a run that a reader has kept to.
 *
 * @param words empty for the whole run
 * @param inRegion whether it is also, or only, the inside of a region
 * @param toNanos {@link Long#MAX_VALUE} for the end
 */
public record Limit(String words, boolean inRegion, long fromNanos, long toNanos) {
  public static final Limit NONE = new Limit("", false, 0, Long.MAX_VALUE);

  public boolean isEmpty() {
    return words.isEmpty();
  }
}
