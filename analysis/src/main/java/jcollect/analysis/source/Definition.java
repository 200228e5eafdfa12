package jcollect.analysis.source;

/** The lines of a routine, from its name to its end. */
public record Definition(String name, int line, int lastLine) {
  public boolean holds(int someLine) {
    return someLine >= line && someLine <= lastLine;
  }
}
