package jcollect.readers.remarks;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code -Minfo} and {@code -Mneginfo} text of PGI's and NVIDIA's compilers.
 *
 * <pre>
 * file.c:                  only if one command compiles several
 * routine:
 *      12, a remark
 *          another on the same line
 * </pre>
 *
 * This class finds such lines among all the others, and mends those that were wrapped. {@link
 * MinfoNesting} says where they belong.
 */
final class MinfoText {
  private static final int MAX_HELD = 200;
  private static final int MAX_MENDED_LENGTH = 2000;

  /** Words that end no remark. */
  private static final Set<String> LEADING =
      Set.of(
          ("Generating Generated implicit of the for to due use exposed prevents carried not in a"
                  + " an by at with before containing is Loop call file update vector /* !")
              .split(" "));

  /** Words that may be all that was left for the next line. */
  private static final Set<String> TRAILING =
      Set.of(
          ("parallelization vectorization prevents loop loops reductions generated code times call"
                  + " dependency countable exits beneficial adjacent the for containing target"
                  + " threadIdx.x threadidx%x collapsed */ [if not already present]")
              .split(" "));

  private record Held(Phrase phrase, int line, MinfoNesting.Scope scope) {}

  private final Findings findings;
  private final Commands commands;
  private final LogLines lines;
  private final MinfoNesting nesting = new MinfoNesting();
  private final TextCache<String> routines = TextCache.of(MinfoText::routineOf);

  /** The last remark, which the next line may continue, and those that share its fate. */
  private final Held[] held = new Held[MAX_HELD];

  private int heldCount;

  private String compiler = "";

  /** From a file's header, until the next command. */
  private String namedFile = "";

  /** The routine that the last line named, if a remark follows to show that it was a header. */
  private @Nullable String header;

  private int headerIndent;
  private boolean afterRemark;
  private boolean afterCommand;
  private boolean started;
  private int lastLine;
  private int textColumn;

  MinfoText(Findings findings, Commands commands, LogLines lines) {
    this.findings = findings;
    this.commands = commands;
    this.lines = lines;
  }

  /** Takes the line if it is a number, a comma and a remark. */
  boolean takeNumbered(Line line) {
    int comma = line.skipDigits(line.start);
    if (comma == line.start || !line.has(comma, ", ")) {
      return false;
    }
    int from = line.skipBlanks(comma + 1);
    int column = line.indent + comma - line.start;
    boolean include = isInclude(line, from);
    if (Line.isDigit(line.at(from)) && line.find(" loop", from) < 0) {
      return false;
    }
    Phrase phrase = wording().of(line.bytes, from, line.end);
    if (!include && !phrase.known() && !isPlausible(line, from, column)) {
      return false;
    }
    open();
    lastLine = line.number(line.start);
    textColumn = column + 2;
    if (!nesting.place(column, line.indent, lastLine, phrase.text())) {
      flush();
    }
    if (nesting.isAtLimit()) {
      findings.warnOnce(
          "-Minfo's text is nested 200 deep, so deeper remarks may be in the wrong place");
    }
    add(phrase, include);
    return true;
  }

  /** Takes the line if it is a further remark on the line of the last. */
  boolean takeUnnumbered(Line line) {
    if (!afterRemark || line.endsWith(":")) {
      return false;
    }
    int first = line.at(line.start);
    boolean aligned = line.indent == textColumn;
    boolean opensWell = (first >= 'A' && first <= 'Z') || "#!/".indexOf(first) >= 0;
    if (!aligned && !opensWell && line.find(" inlined, size=", line.start) < 0) {
      return false;
    }
    boolean include = isInclude(line, line.start);
    Phrase phrase = wording().of(line.bytes, line.start, line.end);
    boolean indented = line.indent > nesting.margin();
    // At the margin, "Generating" or "Loop" may open a program's output.
    boolean credible =
        phrase.known()
            ? indented || nesting.isFlat()
            : aligned && indented && (include || (opensWell && !isCut()));
    if (credible) {
      add(phrase, include);
    }
    return credible;
  }

  /** A line that is nobody else's: a header, the rest of a wrapped remark, or noise. */
  void takeOther(Line line) {
    if (line.endsWith(":")) {
      interrupt();
      String plain = RoutineNames.plain(line.bytes, line.start, line.end - 1);
      boolean word = plain == null && line.find(' ', line.start) < 0;
      String name = word ? line.text(line.start, line.end - 1) : "";
      if (word && SourceNames.isUnit(name)) {
        namedFile = name;
        started = false;
        afterCommand = false;
      } else {
        header = plain == null ? routines.get(line.bytes, line.start, line.end - 1) : plain;
        headerIndent = line.indent;
      }
    } else if (!(afterRemark && mend(line)) && !line.is("...")) {
      interrupt();
    }
  }

  void noteCommand() {
    interrupt();
    namedFile = "";
    afterCommand = true;
  }

  void interrupt() {
    afterRemark = false;
    header = null;
    flush();
  }

  void flush() {
    for (int i = 0; i < heldCount; i++) {
      Held one = held[i];
      findings.add(
          new Draft(compiler, one.phrase).at(one.scope.file, one.line, 0).in(one.scope.routine));
    }
    heldCount = 0;
  }

  /** Starts a routine if a header came just before, or if there has been none. */
  private void open() {
    if (header == null && started) {
      if (afterCommand) {
        commands.noteParallel(); // The command was echoed in the midst of a routine.
      }
    } else {
      flush();
      String file = namedFile.isEmpty() ? commands.file() : namedFile;
      nesting.begin(file, header == null ? "" : header, header == null ? -1 : headerIndent);
      if (!commands.compiler().isEmpty()) {
        compiler = commands.compiler();
      } else if (compiler.isEmpty()) {
        boolean nvidia =
            lines.isNear("NVIDIA GPU", "nvhpc", "NVHPC", "nvfortran", "nvc++", "NVC++");
        compiler = nvidia ? "nvidia" : "pgi";
      }
    }
    header = null;
    started = true;
    afterCommand = false;
  }

  /** Empty if the header is prose, or the end of one that was wrapped. */
  private static String routineOf(String heading) {
    boolean whole = heading.indexOf(')') < 0 ? heading.indexOf(' ') < 0 : balance(heading) == 0;
    return whole ? RoutineNames.of(heading) : "";
  }

  private void add(Phrase phrase, boolean include) {
    afterRemark = true;
    if (include) {
      flush();
      String text = phrase.text();
      nesting.include(
          findings.names().get(text.substring("include '".length(), text.length() - 1)));
      return;
    }
    if (heldCount == MAX_HELD) {
      flush();
    }
    held[heldCount++] = new Held(phrase, lastLine, nesting.scope());
    nesting.noteRemark(phrase);
  }

  /** A wording that we lack is believed only where a remark would stand, in a log that has some. */
  private boolean isPlausible(Line line, int from, int column) {
    boolean expected =
        header == null
            ? afterRemark && nesting.fits(column)
            : column == headerIndent + MinfoNesting.COMMA_COLUMN
                && !(compiler.isEmpty() && commands.compiler().isEmpty());
    return expected && Character.isLetter(line.at(from)) && line.find('=', from) < 0;
  }

  private static boolean isInclude(Line line, int from) {
    int mark = line.at(from + "include ".length());
    return line.has(from, "include ")
        && (mark == '"' || mark == '\'')
        && line.at(line.end - 1) == mark
        && line.end - from > "include ''".length();
  }

  /** Joins the line to the last remark, if either looks like part of a whole. */
  private boolean mend(Line line) {
    if (heldCount == 0) {
      return false;
    }
    Held last = held[heldCount - 1];
    String start = last.phrase.text();
    String rest = line.text();
    String[] words = rest.split(" ");
    boolean midWord = TRAILING.contains(lastWord(start) + words[0]);
    if (start.length() > MAX_MENDED_LENGTH
        || !(midWord || isCut() || TRAILING.containsAll(Arrays.asList(words)))) {
      return false;
    }
    boolean tight = midWord || (start.endsWith(",") && balance(start) > 0);
    Phrase whole = wording().of(start + (tight ? "" : " ") + rest);
    held[heldCount - 1] = new Held(whole, last.line, last.scope);
    nesting.noteRemark(whole);
    return true;
  }

  private boolean isCut() {
    if (heldCount == 0) {
      return false;
    }
    String text = held[heldCount - 1].phrase.text();
    return text.endsWith(",")
        || text.endsWith(":")
        || balance(text) > 0
        || (LEADING.contains(lastWord(text)) && !text.endsWith("contains call"));
  }

  private static String lastWord(String text) {
    return text.substring(text.lastIndexOf(' ') + 1);
  }

  /** How many brackets are left open. */
  private static int balance(String text) {
    int open = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      open += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    }
    return open;
  }

  private Wording wording() {
    return findings.wording("pgi");
  }
}
