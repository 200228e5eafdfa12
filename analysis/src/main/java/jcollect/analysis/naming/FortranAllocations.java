package jcollect.analysis.naming;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.analysis.source.Definition;
import jcollect.analysis.source.Outline;
import jcollect.events.base.Names;
import jcollect.events.profile.Frame;

/** Reads {@code allocate} statements, and assignments that allocate. */
final class FortranAllocations {
  private static final Pattern ALLOCATE = Pattern.compile("(?i)(?<![\\w%])allocate\\s*+\\(");
  private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w%]*+");
  private static final Pattern WHOLE_ASSIGNMENT =
      Pattern.compile("\\s*+([A-Za-z][\\w%]*+)\\s*+=[^=>;][^;]*+$");
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?i)\\s*+(?:real|integer|complex|logical|double\\s*+precision|dimension|type(?=\\s*+\\())(?:.*::|\\s*+(?:\\*\\d++|\\([^()]*+\\))?\\s++(?!function))");
  private static final Pattern FIXED_CONTINUATION = Pattern.compile(" {5}[^\\s0A-Za-z!]");

  private FortranAllocations() {}

  static Allocation at(Outline outline, Frame frame) {
    int first = frame.line();
    while (first > 1
        && frame.line() - first < Allocation.MOST_LINES
        && goesOn(outline, first - 1)) {
      first--;
    }
    String statement = statement(outline, first);
    Matcher allocate = ALLOCATE.matcher(statement);
    List<String> targets = new ArrayList<>();
    while (allocate.find()) {
      for (String item : Brackets.split(statement.substring(allocate.end()), ',')) {
        String name =
            Allocation.withoutGroups(Allocation.withoutGroups(item, '(', ')'), '[', ']')
                .replaceAll(".*::|\\s", "");
        if (NAME.matcher(name).matches()) {
          targets.add(name);
        }
      }
    }
    if (!targets.isEmpty()) {
      return of(outline, first, statement, targets);
    }
    Matcher assigned = WHOLE_ASSIGNMENT.matcher(statement);
    String name =
        assigned.lookingAt()
            ? assigned.group(1) + " or its temporary"
            : String.join(" or ", automatic(outline, first, statement));
    return new Allocation(
        first, name.isEmpty() ? List.of() : List.of(name), false, false, statement, -1, false);
  }

  /** The local arrays that a declaration shapes. Their order in memory is the compiler's own. */
  private static List<String> automatic(Outline outline, int line, String statement) {
    Matcher declared = DECLARATION.matcher(statement);
    if (!declared.lookingAt()
        || declared.group().matches("(?i).*(allocatable|pointer|parameter).*")) {
      return List.of();
    }
    boolean shaped = Names.key(declared.group()).contains(Names.key("dimension"));
    List<String> dummies =
        outline.routineAt(line).map(routine -> dummies(outline, routine)).orElse(List.of());
    return Brackets.split(statement.substring(declared.end()), ',').stream()
        .filter(entity -> shaped || entity.contains("("))
        .map(entity -> Allocation.withoutGroups(entity, '(', ')').strip())
        .filter(name -> NAME.matcher(name).matches() && !dummies.contains(Names.key(name)))
        .toList();
  }

  static Allocation of(Outline outline, int line, String statement, List<String> targets) {
    String root = Names.key(Arguments.commonRoot(targets));
    int place =
        root.isEmpty()
            ? -1
            : outline
                .routineAt(line)
                .map(routine -> dummies(outline, routine).indexOf(root))
                .orElse(-1);
    return new Allocation(line, targets, false, false, statement, place, false);
  }

  private static List<String> dummies(Outline outline, Definition routine) {
    String head = statement(outline, routine.line());
    int open = head.indexOf('(', Math.max(0, Names.key(head).indexOf(Names.key(routine.name()))));
    return open < 0
        ? List.of()
        : Brackets.split(head.substring(open + 1), ',').stream().map(Names::key).toList();
  }

  private static String statement(Outline outline, int first) {
    StringBuilder text = new StringBuilder(code(outline, first));
    for (int line = first; goesOn(outline, line) && line - first < Allocation.MOST_LINES; line++) {
      text.append(
          FIXED_CONTINUATION.matcher(code(outline, line + 1)).lookingAt()
                  && !code(outline, line).endsWith("&")
              ? code(outline, line + 1).substring(6)
              : code(outline, line + 1));
    }
    return text.length() > Allocation.LONGEST_STATEMENT ? "" : text.toString().replace('&', ' ');
  }

  private static boolean goesOn(Outline outline, int line) {
    return code(outline, line).endsWith("&")
        || FIXED_CONTINUATION.matcher(code(outline, line + 1)).lookingAt();
  }

  private static String code(Outline outline, int line) {
    String text = outline.text(line);
    return text.length() > Allocation.LONGEST_STATEMENT
        ? ""
        : text.replaceAll("'[^']*+'|\"[^\"]*+\"|!.*", "").stripTrailing();
  }
}
