package jcollect.analysis.source;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.source.FortranStatements.Statement;

/** Finds Fortran's loops, of which array statements are some, and its routines. */
final class FortranLoops {
  private static final Pattern CONSTRUCT_NAME = Pattern.compile("[a-z]\\w*+:(?!:)");
  private static final Pattern DO =
      Pattern.compile("do(\\d{0,5}+),?+(?:$|while\\(|concurrent\\(|[a-z][\\w$]*+=)");
  private static final Pattern ROUTINE =
      Pattern.compile(
          "(?:pure|impure|elemental|recursive|non_recursive|module|attributes\\([\\w,]*+\\)|doubleprecision|doublecomplex"
              + "|(?:real|integer|logical|complex|character|type|class)(?:\\*\\d++|\\*?\\((?:[^()]|\\([^()]*+\\)){0,200}+\\))?){0,8}+"
              + "(?:subroutine([a-z][\\w$]*+)|function([a-z][\\w$]*+)\\((?![^)]*+\\),))|program([a-z]\\w*+)$");
  private static final Pattern END_OF_ROUTINE =
      Pattern.compile("end(?:(?:subroutine|function|program|procedure)[\\w$]*+)?");

  /** A loop that is waiting for its label, or else for the word that ends it. */
  private record Open(int line, int label, String closer) {}

  private final Findings found = new Findings();
  private final FortranArrays arrays = new FortranArrays();
  private final Deque<Open> loops = new ArrayDeque<>();
  private final Deque<Definition> routines = new ArrayDeque<>();
  private final BitSet remarked;
  private int interfaces;

  private FortranLoops(BitSet remarked) {
    this.remarked = remarked;
  }

  static Findings find(List<String> lines, boolean fixed, BitSet compiled, BitSet remarked) {
    FortranLoops scan = new FortranLoops(remarked);
    for (Statement statement : FortranStatements.read(lines, fixed, compiled, scan.found)) {
      scan.take(statement);
    }
    return scan.found;
  }

  private void take(Statement statement) {
    Matcher name = CONSTRUCT_NAME.matcher(statement.text());
    String text = name.lookingAt() ? statement.text().substring(name.end()) : statement.text();
    boolean labelEndsLoop =
        statement.label() != 0 && !loops.isEmpty() && loops.element().label() == statement.label();
    boolean conditional = text.startsWith("if(") && FortranText.assignment(text) < 0;
    String action = conditional ? FortranText.afterBrackets(text) : text;
    int equals = FortranText.assignment(action);
    if (equals > 0) {
      // An array that is declared in another file shows only in what the compiler says of it.
      // Within
      // a loop, gcc may say the same of that loop's last statement.
      boolean said =
          loops.isEmpty() && !remarked.get(statement.line(), statement.lastLine() + 1).isEmpty();
      if (said || arrays.isLoop(action, equals)) {
        add(statement.line(), statement);
      }
    } else if (!openLoop(action, statement) && !labelEndsLoop && !closeLoop(action, statement)) {
      takeOther(text, statement);
    }
    while (statement.label() != 0
        && !loops.isEmpty()
        && loops.element().label() == statement.label()) {
      add(loops.pop().line(), statement);
    }
  }

  private boolean openLoop(String text, Statement statement) {
    Matcher head = DO.matcher(text);
    if (head.lookingAt()) {
      int label = head.group(1).isEmpty() ? 0 : Integer.parseInt(head.group(1));
      loops.push(new Open(statement.line(), label, "enddo"));
      return true;
    }
    if (!text.startsWith("forall(") && !text.startsWith("where(")) {
      return false;
    }
    if (FortranText.afterBrackets(text).isEmpty()) {
      loops.push(new Open(statement.line(), 0, "end" + FortranText.name(text)));
    } else {
      add(statement.line(), statement);
    }
    return true;
  }

  private boolean closeLoop(String text, Statement statement) {
    boolean closes = !loops.isEmpty() && text.startsWith(loops.element().closer());
    if (closes) {
      add(loops.pop().line(), statement);
    }
    return closes;
  }

  private void takeOther(String text, Statement statement) {
    Matcher routine = ROUTINE.matcher(text);
    if (text.startsWith("interface") || text.startsWith("abstractinterface")) {
      interfaces++;
    } else if (text.startsWith("endinterface")) {
      interfaces = Math.max(0, interfaces - 1);
    } else if (interfaces > 0) {
      return;
    } else if (routine.lookingAt()) {
      String name =
          Stream.of(routine.group(1), routine.group(2), routine.group(3))
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow();
      beginRoutine(
          name.replaceFirst(
              "bind$", text.contains("bind(c") && !text.contains(")bind(") ? "" : "bind"),
          statement);
    } else if (text.startsWith("moduleprocedure")) {
      beginRoutine(text.substring("moduleprocedure".length()), statement);
    } else if (END_OF_ROUTINE.matcher(text).matches()) {
      endRoutine(statement);
    } else if (Stream.of("if(", "print", "write(", "call").anyMatch(text::startsWith)
        && arrays.callsOnWholeArray(text)) {
      add(statement.line(), statement);
    } else {
      arrays.declare(text);
    }
  }

  private void beginRoutine(String name, Statement statement) {
    routines.push(new Definition(name, statement.line(), statement.lastLine()));
    arrays.enterScope();
  }

  /** No loop outlives its routine, whatever went wrong inside. */
  private void endRoutine(Statement statement) {
    while (!loops.isEmpty()) {
      add(loops.pop().line(), statement);
    }
    if (!routines.isEmpty()) {
      Definition begun = routines.pop();
      found.routines.add(new Definition(begun.name(), begun.line(), statement.lastLine()));
      arrays.leaveScope();
    }
  }

  private void add(int line, Statement last) {
    found.loops.add(new Findings.Extent(line, last.lastLine()));
  }
}
