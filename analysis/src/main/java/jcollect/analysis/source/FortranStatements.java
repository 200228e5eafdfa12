package jcollect.analysis.source;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** Joins Fortran's lines into statements, in either source form. */
public final class FortranStatements {
  private static final Pattern LOOP_DIRECTIVE =
      Pattern.compile(
          "(?i)(\\s*+!|[c*])(\\$(omp|acc|cuf)|(dir|dec|gcc|pgi)\\$)(?!\\s*+(end|barrier|flush|wait|update|declare|routine|enter|exit))");
  private static final Pattern SEQUENCE_NUMBER = Pattern.compile("[A-Za-z ]*+\\d++ *+");
  private static final int LAST_FIXED_COLUMN = 72;

  /**
   * One statement.
   *
   * @param text in lower case, with no blanks, and with strings emptied
   * @param written the same with its blanks, its letter case, and an included file's name
   * @param label 0 if it has none
   */
  public record Statement(String text, String written, int label, int line, int lastLine) {}

  private final List<Statement> statements = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder written = new StringBuilder();
  private int firstLine;
  private int lastLine;
  private char quote;
  private boolean continues;

  private FortranStatements() {}

  /**
   * Takes lines that are known to have code, which tell the branches that the preprocessor took.
   */
  public static List<Statement> read(List<String> lines, boolean fixed, BitSet compiled) {
    return read(lines, fixed, compiled, new Findings());
  }

  /** Also notes the lines that were left out, that hold code, and that hold directives. */
  static List<Statement> read(List<String> lines, boolean fixed, BitSet compiled, Findings found) {
    Branches branches = new Branches();
    BitSet preprocessor = new BitSet();
    for (int line = 1; line <= lines.size(); line++) {
      String text = lines.get(line - 1);
      boolean carriedOn = preprocessor.get(line - 1) && lines.get(line - 2).endsWith("\\");
      if (carriedOn
          || (text.stripLeading().startsWith("#") && !(fixed && text.indexOf('#') == 5))) {
        preprocessor.set(line);
        branches.add(line, text.split("/[*/]", 2)[0]);
      }
    }
    found.leftOut = branches.leftOut(compiled, lines.size());
    FortranStatements reader = new FortranStatements();
    for (int line = 1; line <= lines.size(); line++) {
      String text = lines.get(line - 1);
      if (preprocessor.get(line) || found.leftOut.get(line)) {
        continue;
      }
      if (isComment(text, fixed)) {
        found.directives.set(line, LOOP_DIRECTIVE.matcher(text).lookingAt());
        continue;
      }
      found.code.set(line);
      if (fixed) {
        reader.addFixed(text, line);
      } else {
        reader.addFree(text, line);
      }
    }
    reader.finish();
    found.statements = reader.statements;
    return reader.statements;
  }

  public static boolean isComment(String text, boolean fixed) {
    return text.isBlank()
        || (fixed && "cCdD*".indexOf(text.charAt(0)) >= 0)
        || (text.stripLeading().startsWith("!") && !(fixed && text.startsWith("     !")));
  }

  private void addFree(String line, int number) {
    String rest = line.strip();
    if (!continues) {
      finish();
    } else if (rest.startsWith("&")) {
      rest = rest.substring(1);
    } else {
      written.append(' ');
    }
    add(rest, number);
    continues =
        quote != 0
            ? rest.endsWith("&")
            : text.length() > 0 && text.charAt(text.length() - 1) == '&';
    if (continues && quote == 0) {
      text.setLength(text.length() - 1);
    }
  }

  private void addFixed(String whole, int number) {
    boolean numbered =
        whole.length() > LAST_FIXED_COLUMN
            && whole.length() <= 80
            && whole.indexOf('\t') < 0
            && (whole.length() == 80 || whole.charAt(LAST_FIXED_COLUMN - 1) == ' ')
            && SEQUENCE_NUMBER.matcher(whole.substring(LAST_FIXED_COLUMN)).matches();
    String line = numbered ? whole.substring(0, LAST_FIXED_COLUMN) : whole;
    int tab = line.indexOf('\t');
    boolean tabbed = tab >= 0 && tab <= 5;
    int mark = tabbed ? tab + 1 : 5;
    char c = mark < line.length() ? line.charAt(mark) : ' ';
    if (tabbed ? c >= '1' && c <= '9' : c != ' ' && c != '0') {
      add(line.substring(mark + 1), number);
    } else {
      finish();
      add(!tabbed && c == '0' ? line.substring(0, mark) + line.substring(mark + 1) : line, number);
    }
    if (quote == 0 && text.length() > 0 && text.charAt(text.length() - 1) == '&') {
      text.setLength(text.length() - 1); // Written to be read in both forms.
    }
  }

  private void add(String part, int number) {
    for (int i = 0; i < part.length() && (quote != 0 || part.charAt(i) != '!'); i++) {
      char c = part.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
        if (quote != 0 && text.length() == "include'".length() && text.indexOf("include") == 0) {
          written.append(c);
        }
        lastLine = number;
      } else if (c == ';') {
        finish();
      } else if (!Character.isWhitespace(c)) {
        quote = c == '\'' || c == '"' ? c : 0;
        firstLine = firstLine == 0 ? number : firstLine;
        lastLine = number;
        text.append(Character.toLowerCase(c));
        written.append(c);
      } else {
        written.append(' ');
      }
    }
  }

  private void finish() {
    int digits = 0;
    while (digits < Math.min(5, text.length())
        && text.charAt(digits) >= '0'
        && text.charAt(digits) <= '9') {
      digits++;
    }
    if (text.length() > 0) {
      int label = digits == 0 ? 0 : Integer.parseInt(text, 0, digits, 10);
      statements.add(
          new Statement(
              text.substring(digits),
              written.toString().replace("&", "").replaceFirst("^[ \\d]*", "").strip(),
              label,
              firstLine,
              lastLine));
    }
    text.setLength(0);
    written.setLength(0);
    firstLine = 0;
    quote = 0;
  }
}
