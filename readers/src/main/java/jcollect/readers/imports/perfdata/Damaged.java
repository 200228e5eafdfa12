package jcollect.readers.imports.perfdata;

/** The recording cannot be read beyond this point. The message says what was found. */
final class Damaged extends RuntimeException {
  private static final long serialVersionUID = 1;

  Damaged(String observed) {
    super(observed);
  }
}
