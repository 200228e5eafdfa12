package jcollect.readers.binary.elf;

/** Bytes that break their format or one of our limits. The message says what was found. */
public final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String remedy;

  public Malformed(String finding) {
    this(finding, "rebuild or reinstall it");
  }

  Malformed(String finding, String remedy) {
    super(finding);
    this.remedy = remedy;
  }

  public String remedy() {
    return remedy;
  }
}
