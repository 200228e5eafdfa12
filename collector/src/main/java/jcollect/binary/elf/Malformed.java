package jcollect.binary.elf;

/** Bytes that break their format or one of our limits. The message says what was found. */
public final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Malformed(String finding) {
    super(finding);
  }
}
