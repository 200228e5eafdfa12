package jcollect.analysis.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Works out which branches of {@code #if} were compiled. Loops may open in one branch and close in
 * another, so one consistent choice must be made, and no macro's value is stored.
 *
 * <p>A branch with a line that has code was taken. That settles its condition wherever else it
 * stands. A condition of which nothing is known is taken as an undefined macro.
 */
final class Branches {
  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "\\s*+#\\s*+(if|ifdef|ifndef|elif|elifdef|elifndef|else|endif)\\b(.*)", Pattern.DOTALL);
  private static final Pattern MACRO = Pattern.compile("(!?)(?:defined)?\\(?(\\w++)\\)?");

  /** The lines from {@code start} to {@code end} are compiled if the condition has this value. */
  private static final class Branch {
    final String condition;
    final boolean wanted;
    final int start;
    int end = Integer.MAX_VALUE;

    Branch(String condition, boolean wanted, int start) {
      this.condition = condition;
      this.wanted = wanted;
      this.start = start;
    }
  }

  private final List<List<Branch>> groups = new ArrayList<>();
  private final Deque<List<Branch>> open = new ArrayDeque<>();

  /** Takes each preprocessor line in turn, without its comments. */
  void add(int line, String text) {
    Matcher directive = DIRECTIVE.matcher(text);
    if (!directive.matches()) {
      return;
    }
    String word = directive.group(1);
    if (word.startsWith("if")) {
      open.push(new ArrayList<>());
      groups.add(open.element());
    } else if (open.isEmpty()) {
      return;
    } else {
      open.element().get(open.element().size() - 1).end = line;
    }
    if (word.equals("endif")) {
      open.pop();
      return;
    }
    String condition = word.equals("else") ? "1" : directive.group(2).replaceAll("\\s", "");
    Matcher macro = MACRO.matcher(condition);
    boolean negated = word.endsWith("ndef") != (macro.matches() && !macro.group(1).isEmpty());
    open.element().add(new Branch(macro.matches() ? macro.group(2) : condition, !negated, line));
  }

  /** The lines that were not compiled, given some that were. */
  BitSet leftOut(BitSet compiled, int lineCount) {
    int[] compiledUpTo = new int[lineCount + 2];
    for (int line = 1; line < compiledUpTo.length; line++) {
      compiledUpTo[line] = compiledUpTo[line - 1] + (compiled.get(line) ? 1 : 0);
    }
    Predicate<Branch> seen =
        branch -> compiledUpTo[Math.min(branch.end - 1, lineCount)] > compiledUpTo[branch.start];
    Map<String, Boolean> values = new HashMap<>(Map.of("0", false, "1", true));
    for (List<Branch> group : groups) {
      for (int taken = 0; taken < group.size(); taken++) {
        if (seen.test(group.get(taken))) {
          for (int i = 0; i <= taken; i++) {
            values.putIfAbsent(group.get(i).condition, group.get(i).wanted == (i == taken));
          }
          break;
        }
      }
    }
    BitSet leftOut = new BitSet();
    for (List<Branch> group : groups) {
      boolean settled = group.stream().anyMatch(seen);
      for (Branch branch : leftOut.get(group.get(0).start) ? List.<Branch>of() : group) {
        boolean taken =
            seen.test(branch)
                || (!settled && values.getOrDefault(branch.condition, false) == branch.wanted);
        settled |= taken;
        if (!taken) {
          leftOut.set(branch.start + 1, Math.min(branch.end, lineCount + 1));
        }
      }
    }
    return leftOut;
  }
}
