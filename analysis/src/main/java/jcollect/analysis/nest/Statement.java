package jcollect.analysis.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.naming.Brackets;
import jcollect.analysis.naming.Syntax;
import jcollect.analysis.source.Outline;

/**
 * A statement without its comments, on one line. The head of a loop or a branch is one of its own.
 *
 * @param line its first
 */
record Statement(String text, int line) {
  private static final int LONGEST = 4000;
  private static final Pattern C_NOISE =
      Pattern.compile("(?s)\"[^\"\n]*+\"|'[^'\n]{1,4}'|//[^\n]*+|/\\*.*?(?:\\*/|\\z)");
  private static final Pattern C_HEAD =
      Pattern.compile("(?s)(?:for|if|while|switch)\\s*+\\(.*\\)|else(?=\\W)\\s");
  private static final Pattern FORTRAN_NOISE = Pattern.compile("'[^']*+'|\"[^\"]*+\"|!.*");
  private static final Pattern FORTRAN_IF = Pattern.compile("(?i)(?:else\\s*+)?if\\s*+\\(");
  private static final Pattern FIXED_FILE = Pattern.compile("(?i)\\.(f|for|ftn|fpp|f77)$");
  private static final Pattern CONTINUED = Pattern.compile(" {5}[^\\s0]");

  /** Stands for what is too long to read. No rule can make anything of it. */
  private static final String UNREADABLE = "call unreadable()";

  static List<Statement> of(Outline outline, String file, int first, int last) {
    return Syntax.of(file) == Syntax.FORTRAN
        ? fortran(outline, FIXED_FILE.matcher(file).find(), first, last)
        : c(outline, first, last);
  }

  private static List<Statement> c(Outline outline, int first, int last) {
    String whole =
        IntStream.rangeClosed(first, last)
            .mapToObj(line -> outline.isLeftOut(line) ? "" : outline.text(line))
            .map(text -> text.stripLeading().startsWith("#") ? "" : text)
            .collect(Collectors.joining("\n"));
    String code =
        C_NOISE.matcher(whole).replaceAll(noise -> noise.group().replaceAll("[^\n]", " "));
    List<Statement> statements = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    int line = first;
    int start = first;
    int depth = 0;
    for (int at = 0; at < code.length(); at++) {
      char c = code.charAt(at);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      boolean ends = depth <= 0 && ";{}".indexOf(c) >= 0;
      boolean blank = Character.isWhitespace(c);
      if (!ends && !(blank && text.isEmpty())) {
        start = text.isEmpty() ? line : start;
        text.append(blank ? ' ' : c);
      }
      boolean mayEndHead = depth == 0 && (c == ')' || text.length() == "else ".length());
      if (ends || (mayEndHead && text.length() < LONGEST && C_HEAD.matcher(text).matches())) {
        add(statements, text.toString(), start);
        text.setLength(0);
      }
      line += c == '\n' ? 1 : 0;
    }
    add(statements, text.toString(), start);
    return statements;
  }

  private static List<Statement> fortran(Outline outline, boolean fixed, int first, int last) {
    List<Statement> joined = new ArrayList<>();
    boolean goesOn = false;
    for (int line = first; line <= last; line++) {
      String raw = outline.text(line);
      boolean marked = fixed && CONTINUED.matcher(raw).lookingAt();
      String code = FORTRAN_NOISE.matcher(marked ? raw.substring(6) : raw).replaceAll("").strip();
      if (code.isEmpty() || !outline.isCode(line) || (fixed && raw.matches("[cC*].*"))) {
        continue;
      }
      String text = code.replace("&", "");
      if ((goesOn || marked) && !joined.isEmpty()) {
        Statement begun = joined.remove(joined.size() - 1);
        joined.add(
            begun.text.length() > LONGEST ? begun : new Statement(begun.text + text, begun.line));
      } else {
        joined.add(new Statement(text.replaceFirst("^\\d++\\s++", ""), line));
      }
      goesOn = code.endsWith("&");
    }
    List<Statement> statements = new ArrayList<>();
    for (Statement statement : joined) {
      for (String part : statement.text.split(";", -1)) {
        String text = part.strip();
        Matcher branch = FORTRAN_IF.matcher(text);
        int end = branch.lookingAt() ? Brackets.after(text, branch.end() - 1) : 0;
        add(statements, text.substring(0, end), statement.line);
        add(statements, text.substring(end), statement.line);
      }
    }
    return statements;
  }

  private static void add(List<Statement> statements, String text, int line) {
    if (!text.isBlank()) {
      statements.add(
          new Statement(
              text.length() > LONGEST || !Brackets.areBalanced(text)
                  ? UNREADABLE
                  : text.strip().replaceAll("\\s++", " "),
              line));
    }
  }
}
