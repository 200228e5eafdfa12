package jcollect.analysis.parse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.loops.Variable;
import jcollect.analysis.source.Dialect;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** One source file, as it is written and as it is compiled. Reading throws {@link Unsupported}. */
public abstract sealed class Unit permits CUnit, FortranUnit {
  private static final Pattern JOINED =
      Pattern.compile("(?i)\\b(?:collapse|ordered)\\s*\\(\\s*(\\d{1,3})?|\\btile\\b");

  public final String file;
  public final Lines lines;
  public final Dialect dialect;
  public final Expansion expansion;
  final Project project;

  Unit(String file, Lines lines, Dialect dialect, Project project) {
    this.file = file;
    this.lines = lines;
    this.dialect = dialect;
    this.project = project;
    expansion = project.expansion(file);
  }

  public static Unit read(String file, Project project) {
    Lines lines = new Lines(project.text(file));
    Dialect dialect = Dialect.of(file, lines.all());
    try {
      return switch (dialect) {
        case C -> new CUnit(file, lines, project);
        case FREE_FORTRAN, FIXED_FORTRAN -> new FortranUnit(file, lines, dialect, project);
        case OTHER -> throw new Unsupported("it is not C, C++ or Fortran");
      };
    } catch (LinkageError e) {
      throw new UserError(
          "cannot load the parser",
          String.valueOf(e.getCause() == null ? e.getMessage() : e.getCause().getMessage()),
          "start jcollect through bin/jcollect, from a file system that is not mounted noexec");
    }
  }

  public boolean isFortran() {
    return dialect != Dialect.C;
  }

  /** How many loops are around a line. */
  public abstract int depthAt(int line);

  /**
   * The nest whose outermost loop lies so many loops outside the innermost around a line.
   *
   * @param withNext whether the loop that follows that one belongs to it too
   */
  public abstract Passage nest(int line, int outward, boolean withNext);

  public abstract Padding padding();

  /** Keeps the compiler from fusing multiplications and additions in the routine around a line. */
  public Optional<Edit> unfusing(int line) {
    return Optional.empty();
  }

  /** Whether the file, or anything that it includes, has a word. */
  public boolean uses(String name) {
    Pattern word = word(name);
    return expansion.isMacro(name) || word.matcher(expansion.lines.text).find();
  }

  Pattern word(String name) {
    return Pattern.compile(
        "(?<!\\w)" + Pattern.quote(name) + "(?!\\w)", isFortran() ? Pattern.CASE_INSENSITIVE : 0);
  }

  void checkNoOtherFileNames(Variable variable) {
    Pattern word = word(variable.name);
    for (String other : project.files()) {
      if (!other.equals(file) && word.matcher(project.text(other)).find()) {
        throw Unsupported.because("", variable.name, " may be used in " + OsText.baseName(other));
      }
    }
  }

  static void checkNone(Stream<String> directives) {
    Optional<String> first = directives.findFirst();
    if (first.isPresent()) {
      throw Unsupported.because("it has the directive ", first.get(), "");
    }
  }

  /** Takes the directives of each loop around a nest, from the innermost. */
  static void checkNotJoined(List<Stream<String>> around) {
    for (int depth = 1; depth <= around.size(); depth++) {
      Matcher joined = JOINED.matcher(around.get(depth - 1).collect(Collectors.joining(" ")));
      if (joined.find() && (joined.group(1) == null || Integer.parseInt(joined.group(1)) > depth)) {
        throw new Unsupported("a directive joins it to the loops around it");
      }
    }
  }
}
