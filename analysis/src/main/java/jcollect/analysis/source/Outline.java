package jcollect.analysis.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The loops and routines of one source file. Any text has one, though it may be empty. */
public final class Outline {
  /** Loops that are nested deeper count toward the loop at this depth. */
  public static final int MAX_DEPTH = 200;

  private static final int MOST_CONTINUED_LINES = 1000;

  private final List<String> lines;
  private final Dialect dialect;
  private final List<FortranStatements.Statement> statements;
  private final BitSet leftOut;
  private final BitSet code;
  private final BitSet directives;
  private final Map<Integer, Loop> loops = new TreeMap<>();
  private final @Nullable Loop[] loopByLine;
  private final List<Definition> routines;
  private final @Nullable Definition[] routineByLine;

  /**
   * Reads a file.
   *
   * @param compiled lines known to have code, which tell the branches that the preprocessor took
   */
  public static Outline of(String path, List<String> lines, BitSet compiled) {
    return of(path, lines, compiled, new BitSet());
  }

  /** Also takes the lines at which the compiler speaks of a loop, which tell array statements. */
  static Outline of(String path, List<String> lines, BitSet compiled, BitSet remarked) {
    Dialect dialect = Dialect.of(path, lines);
    Findings found =
        switch (dialect) {
          case C -> CLoops.find(lines, compiled);
          case FREE_FORTRAN -> FortranLoops.find(lines, false, compiled, remarked);
          case FIXED_FORTRAN -> FortranLoops.find(lines, true, compiled, remarked);
          case OTHER -> new Findings();
        };
    return new Outline(lines, dialect, found);
  }

  private Outline(List<String> lines, Dialect dialect, Findings found) {
    this.lines = lines;
    this.dialect = dialect;
    statements = found.statements;
    leftOut = found.leftOut;
    code = found.code;
    directives = found.directives;
    loopByLine = new Loop[lines.size() + 1];
    nest(found);
    found.routines.sort(Comparator.comparingInt(Definition::line));
    routines = List.copyOf(found.routines);
    routineByLine = new Definition[lines.size() + 1];
    Deque<Definition> open = new ArrayDeque<>();
    int next = 0;
    for (int line = 1; line <= lines.size(); line++) {
      while (next < routines.size() && routines.get(next).line() <= line) {
        open.push(routines.get(next++));
      }
      while (!open.isEmpty() && open.element().lastLine() < line) {
        open.pop();
      }
      routineByLine[line] = open.peek();
    }
  }

  private void nest(Findings found) {
    Map<Integer, Integer> ends = new TreeMap<>();
    found.loops.forEach(loop -> ends.merge(loop.line(), loop.lastLine(), Math::max));
    Deque<Loop> open = new ArrayDeque<>();
    ends.forEach(
        (line, end) -> {
          // A loop that starts on another's last line, and goes on, follows it.
          while (!open.isEmpty()
              && (open.element().lastLine() < line
                  || (open.element().lastLine() == line && end > line))) {
            open.pop();
          }
          Loop around = open.peek();
          if (open.size() < MAX_DEPTH) {
            int last = around == null ? end : Math.min(end, around.lastLine());
            Loop loop =
                new Loop(
                    firstLine(line, found),
                    line,
                    last,
                    around == null ? 0 : around.line(),
                    open.size() + 1,
                    false,
                    found.calls.get(line));
            if (around != null) {
              loops.put(
                  around.line(),
                  new Loop(
                      around.firstLine(),
                      around.line(),
                      around.lastLine(),
                      around.parent(),
                      around.depth(),
                      true,
                      around.isCall()));
            }
            loops.put(line, loop);
            open.push(loop);
          }
        });
    for (Loop loop : loops.values()) {
      Arrays.fill(loopByLine, loop.firstLine(), Math.min(loop.lastLine(), lines.size()) + 1, loop);
    }
  }

  private static int firstLine(int line, Findings found) {
    int first = line;
    for (int above = found.code.previousSetBit(line - 1) + 1, at = line - 1; at >= above; at--) {
      first = found.directives.get(at) && !found.leftOut.get(at) ? at : first;
    }
    return first;
  }

  public int lineCount() {
    return lines.size();
  }

  /** The text of a line; empty beyond the file. */
  public String text(int line) {
    return line >= 1 && line <= lines.size() ? lines.get(line - 1) : "";
  }

  public Syntax syntax() {
    return dialect == Dialect.FREE_FORTRAN || dialect == Dialect.FIXED_FORTRAN
        ? Syntax.FORTRAN
        : Syntax.C;
  }

  /** Empty unless it is Fortran. */
  public List<FortranStatements.Statement> statements() {
    return statements;
  }

  /** A line of C, with blanks for the preprocessor's own text and for what that leaves out. */
  public String compiledText(int line) {
    int first = line;
    while (text(first - 1).endsWith("\\") && line - first < MOST_CONTINUED_LINES) {
      first--;
    }
    String text = text(line);
    boolean isDirective = text(first).stripLeading().startsWith("#");
    if (!isDirective && !isLeftOut(line)) {
      return text;
    }
    // A comment that begins on a directive's line may go on.
    boolean staysOpen =
        isDirective && !text.endsWith("\\") && text.contains("/*") && !text.contains("*/");
    int kept = staysOpen ? text.indexOf("/*") : text.length();
    return " ".repeat(kept) + text.substring(kept);
  }

  /** Whether the preprocessor left a line out, as far as can be told. */
  public boolean isLeftOut(int line) {
    return leftOut.get(line);
  }

  /** Whether a line was compiled, and is more than a comment or the preprocessor's. */
  public boolean isCode(int line) {
    return code.get(line) || (directives.get(line) && !leftOut.get(line));
  }

  /** Whether a position is in no code. A long line may be a macro's, so only short ones tell. */
  public boolean cannotStartLoop(int line, int column) {
    String text = text(line);
    boolean scanned =
        !code.isEmpty()
            && !leftOut.get(line)
            && !text.stripLeading().startsWith("#")
            && !text.endsWith("\\");
    return scanned
        && (!isCode(line)
            ? !text.contains("$")
            : text.indexOf('\t') < 0 && text.strip().length() <= 10 && column > text.length() + 1);
  }

  /** In the order of the file. */
  public Collection<Loop> loops() {
    return loops.values();
  }

  /** The innermost loop that holds a line. */
  public Optional<Loop> loopAt(int line) {
    return Optional.ofNullable(line < loopByLine.length ? loopByLine[line] : null);
  }

  public Optional<Loop> parent(Loop loop) {
    return Optional.ofNullable(loops.get(loop.parent()));
  }

  /** The loops that hold a line, from the innermost outward. */
  public List<Loop> loopsAround(int line) {
    List<Loop> around = new ArrayList<>();
    for (Loop loop = loopAt(line).orElse(null); loop != null; loop = loops.get(loop.parent())) {
      around.add(loop);
    }
    return around;
  }

  public List<Definition> routines() {
    return routines;
  }

  public Optional<Definition> routineAt(int line) {
    return Optional.ofNullable(line < routineByLine.length ? routineByLine[line] : null);
  }
}
