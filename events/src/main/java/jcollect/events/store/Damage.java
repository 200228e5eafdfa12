package jcollect.events.store;

/** Bytes that no writer would produce. The reader adds the file and the offset. */
final class Damage extends RuntimeException {
  private static final long serialVersionUID = 1;

  Damage(String what) {
    super(what);
  }
}
