package jcollect.analysis.source;

/**
 * A loop in a source file, by whole lines. Loops that start on one line count as one.
 *
 * @param firstLine that of the directives above it, which compilers may give as its position
 * @param line that of its {@code for} or {@code do}, or the first of an array statement
 * @param parent the {@link #line} of the loop around it, or 0
 * @param depth 1 for an outermost loop
 * @param isCall whether it is a call that runs a lambda in a loop
 */
public record Loop(
    int firstLine,
    int line,
    int lastLine,
    int parent,
    int depth,
    boolean holdsLoops,
    boolean isCall) {
  public boolean holds(int someLine) {
    return someLine >= firstLine && someLine <= lastLine;
  }

  /** "12-20", or "12" for a loop of one line. */
  public String lines() {
    return line + (lastLine > line ? "-" + lastLine : "");
  }
}
