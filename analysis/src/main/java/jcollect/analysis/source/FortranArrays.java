package jcollect.analysis.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the assignments that are loops, from the declarations in the same file. */
final class FortranArrays {
  private static final Pattern TYPE =
      Pattern.compile(
          "(?:(?:type|class)(?=\\()|real|integer|logical|complex|character|doubleprecision|doublecomplex|dimension|common(?:/\\w*+/)?)(?:\\*\\d++|\\*)?");
  private static final Pattern WHOLE_ARRAY_CALL =
      Pattern.compile(
          "(?<![\\w%])(sum|product|maxval|minval|maxloc|minloc|findloc|count|any|all|norm2|dot_product|matmul|transpose|cshift|eoshift|pack|spread)\\(");
  private static final int MAX_SCOPES = 16;

  /**
   * Whether each name is an array, by scope, innermost first. Components start with a percent sign.
   */
  private final Deque<Map<String, Boolean>> scopes = new ArrayDeque<>(List.of(new HashMap<>()));

  private boolean inType;

  void enterScope() {
    if (scopes.size() < MAX_SCOPES) {
      scopes.push(new HashMap<>());
    }
  }

  void leaveScope() {
    if (scopes.size() > 1) {
      scopes.pop();
    }
  }

  /** Takes any statement that is no assignment. */
  void declare(String text) {
    if (text.startsWith("type") && !text.startsWith("type(") && !text.startsWith("typeis(")) {
      inType = true;
    } else if (text.startsWith("endtype")) {
      inType = false;
    }
    Matcher type = TYPE.matcher(text);
    if (!type.lookingAt()) {
      return;
    }
    String rest = text.substring(type.end());
    int colons = FortranText.find(rest, ':', 0);
    boolean allArrays = colons >= 0 && rest.substring(0, colons).contains("dimension(");
    rest =
        colons >= 0 && rest.startsWith("::", colons)
            ? rest.substring(colons + 2)
            : rest.startsWith("(") ? FortranText.afterBrackets(rest) : rest;
    for (String entity : FortranText.split(rest, ',')) {
      String name = FortranText.name(entity);
      boolean array = allArrays || entity.startsWith("(", name.length());
      scopes.element().merge(inType ? "%" + name : name, array, Boolean::logicalOr);
    }
  }

  /** Takes an assignment, and the place of its equals sign. */
  boolean isLoop(String text, int equals) {
    String prefix = "";
    for (String part : FortranText.split(text.substring(0, equals), '%')) {
      String name = FortranText.name(part);
      Optional<Boolean> array = isArray(prefix + name);
      boolean section =
          part.startsWith("(", name.length()) && hasColon(part.substring(name.length() + 1));
      // A section of a name that is not declared here could be a substring, but seldom is.
      if (name.equals(part) ? array.orElse(false) : section && array.orElse(true)) {
        return true;
      }
      prefix = "%";
    }
    return callsOnWholeArray(text);
  }

  boolean callsOnWholeArray(String text) {
    Matcher call = WHOLE_ARRAY_CALL.matcher(text);
    while (call.find()) {
      if (isArray(call.group(1)).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasColon(String subscripts) {
    int colon = FortranText.find(subscripts, ':', 0);
    return colon >= 0 && colon < FortranText.find(subscripts, ')', 0);
  }

  private Optional<Boolean> isArray(String name) {
    return scopes.stream()
        .filter(scope -> scope.containsKey(name))
        .findFirst()
        .map(scope -> scope.get(name));
  }
}
