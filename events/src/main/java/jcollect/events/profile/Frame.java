package jcollect.events.profile;

/**
 * One level of an inline chain. What is unknown is empty text, or 0.
 *
 * @param routine the name in the source: {@code resid}, {@code ns::Grid::sweep}. Clones and OpenMP
 *     bodies carry their parent's. Code that several share lists them: see {@link
 *     RoutineName#sharers}.
 * @param fullName what tells routines of one name apart: {@code solver::init}, {@code f(int)}.
 *     Equal to {@code routine} where there is nothing to add.
 * @param routineFile the file that defines the routine
 * @param file the file of this position, which in an outer frame is that of the inlined call
 * @param nearLine where the compiler gave no line, that of the code which runs next. It tells the
 *     loop, and is never shown as the instruction's line.
 */
public record Frame(
    String routine,
    String fullName,
    String routineFile,
    String file,
    int line,
    int column,
    int nearLine) {
  /** Code of which nothing is known. */
  public static final Frame UNNAMED = named("", "");

  /** Stands at the root of a stack whose callers are missing. */
  public static final Frame TRUNCATED = named("[truncated]", "[truncated]");

  public Frame(
      String routine, String fullName, String routineFile, String file, int line, int column) {
    this(routine, fullName, routineFile, file, line, column, 0);
  }

  public Frame {
    if (line < 0 || column < 0 || nearLine < 0) {
      throw new IllegalArgumentException("negative position " + line + ":" + column);
    }
  }

  public FrameKind kind() {
    return FrameKind.of(routine);
  }

  /** The line that tells which loops it is in, or 0. */
  public int lineForLoops() {
    return line > 0 ? line : nearLine;
  }

  /** The same routine, at the start of another line. */
  public Frame at(String otherFile, int otherLine) {
    return new Frame(routine, fullName, routineFile, otherFile, otherLine, 0);
  }

  /** A routine known only from a symbol table. */
  public static Frame named(String routine, String fullName) {
    return new Frame(routine, fullName, "", "", 0, 0);
  }
}
