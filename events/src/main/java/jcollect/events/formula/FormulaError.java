package jcollect.events.formula;

/** A fault at one place in a formula's text. The caller knows where that text came from. */
public final class FormulaError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int offset;
  private final String what;

  FormulaError(int offset, String what) {
    super(what);
    this.offset = offset;
    this.what = what;
  }

  public int offset() {
    return offset;
  }

  public String what() {
    return what;
  }
}
