package jcollect.analysis.source;

import com.carrotsearch.hppc.IntArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the loops and functions of C and C++. A statement's end depends only on later tokens, so
 * one pass from the back finds them all, with no recursion.
 */
final class CLoops {
  private static final Set<String> HEADS = Set.of("for", "while", "switch", "if");
  private static final Set<String> STATEMENT_WORDS = Set.of("for", "while", "switch", "if", "do");

  /** Library calls whose lambda is the body of a loop. */
  private static final Set<String> LOOP_CALLS =
      Set.of(
          "for_each",
          "for_each_n",
          "forall",
          "parallel_for",
          "parallel_reduce",
          "parallel_scan",
          "transform",
          "transform_reduce");

  private static final Pattern LOOP_MACRO =
      Pattern.compile("(?i)(\\w*_)?(for_?each|for_?all|for|loop)(_\\w*|\\d\\w*)?");
  private static final Set<String> NOT_NAMES =
      Set.of(
          "__attribute__",
          "alignas",
          "decltype",
          "noexcept",
          "throw",
          "requires",
          "__declspec",
          "__launch_bounds__",
          "catch",
          "sizeof",
          "_Pragma");

  private final Findings found = new Findings();
  private final CTokens tokens;
  private final int count;

  /** A token of one character, or else 0: most questions are answered by this alone. */
  private final char[] marks;

  /** For an opening bracket, its partner; for any other token, itself. */
  private final int[] partner;

  /** The last token of the statement that would start at each token. */
  private final int[] end;

  private CLoops(List<String> lines, BitSet compiled) {
    tokens = new CTokens(lines, compiled, found);
    count = tokens.words.size();
    marks = new char[count];
    for (int i = 0; i < count; i++) {
      marks[i] = word(i).length() == 1 ? word(i).charAt(0) : 0;
    }
    partner = new int[count];
    end = new int[count];
  }

  static Findings find(List<String> lines, BitSet compiled) {
    CLoops scan = new CLoops(lines, compiled);
    scan.matchBrackets();
    scan.findEnds();
    scan.findFunctions();
    return scan.found;
  }

  /** Braces are trusted above other brackets, which a macro or a branch may leave unbalanced. */
  private void matchBrackets() {
    IntArrayList open = new IntArrayList();
    int braces = 0;
    for (int i = 0; i < count; i++) {
      partner[i] = i;
      if (is(i, "{") || is(i, "(") || is(i, "[")) {
        open.add(i);
        braces += is(i, "{") ? 1 : 0;
        partner[i] = is(i, "{") ? count - 1 : i;
      } else if (is(i, "}") && braces > 0) {
        int opener = open.removeLast();
        while (!is(opener, "{")) {
          opener = open.removeLast();
        }
        partner[opener] = i;
        braces--;
      } else if ((is(i, ")") || is(i, "]"))
          && !open.isEmpty()
          && !is(open.get(open.size() - 1), "{")) {
        partner[open.removeLast()] = i;
      }
    }
  }

  private void findEnds() {
    int[] semicolon = new int[count + 1];
    semicolon[count] = count - 1;
    for (int i = count - 1; i >= 0; i--) {
      semicolon[i] = is(i, ";") ? i : is(i, "}") || is(i, ")") ? i - 1 : semicolon[partner[i] + 1];
      boolean plain =
          marks[i] != 0 && marks[i] != '{' && marks[i] != '[' && !Character.isLetter(marks[i]);
      end[i] = Math.max(i, plain ? semicolon[i] : endOfStatement(i, semicolon[i]));
    }
  }

  private int endOfStatement(int i, int semicolon) {
    int bracket = is(i, "if") && is(i + 1, "constexpr") ? i + 2 : i + 1;
    int body = is(bracket, "(") ? partner[bracket] + 1 : -1;
    if (is(i, "{")) {
      return partner[i];
    }
    if (HEADS.contains(word(i)) && body > 0) {
      int last = endAt(body);
      return is(i, "if") && is(last + 1, "else") ? endAt(last + 2) : last;
    }
    if (is(i, "do")) {
      int tail = endAt(i + 1) + 1;
      return is(tail, "while") ? endAt(tail) : tail - 1;
    }
    if (is(i, "try") || (is(i, "catch") && body > 0)) {
      int last = endAt(is(i, "try") ? i + 1 : body);
      return is(last + 1, "catch") ? endAt(last + 1) : last;
    }
    if (is(i, "[") && is(i + 1, "[")) {
      return endAt(partner[i] + 1);
    }
    if (isName(i) && is(i + 1, ":")) {
      return endAt(i + 2);
    }
    // A macro that stands for a pragma or a loop's head has a statement after it.
    int next = body > 0 ? body : i + 1;
    boolean prefix = STATEMENT_WORDS.contains(word(next)) || (body > 0 && is(next, "{"));
    return isName(i) && prefix ? endAt(next) : semicolon;
  }

  /** Outside functions, a brace that follows a name with parameters opens one. */
  private void findFunctions() {
    int name = -1;
    boolean initialisers = false;
    for (int i = 0; i < count; i++) {
      if (is(i, "(")) {
        boolean named =
            (isName(i - 1) && !NOT_NAMES.contains(word(i - 1))) || (i > 0 && !isName(i - 1));
        // Of several, the last is the name and the others are macros; but operator() has two.
        name = named && !initialisers && !(is(i - 1, ")") && name >= 0) ? i - 1 : name;
        i = partner[i];
      } else if (is(i, "{") && name >= 0) {
        if (!(initialisers && (isName(i - 1) || is(i - 1, ">")))) {
          found.routines.add(
              new Definition(nameAt(name), tokens.lines.get(name), tokens.lines.get(partner[i])));
          findLoops(i, partner[i]);
          name = -1;
          initialisers = false;
        }
        i = partner[i];
      } else if (is(i, ";")
          || is(i, "}")
          || is(i, "struct")
          || is(i, "class")
          || is(i, "namespace")) {
        name = -1;
        initialisers = false;
      } else if (is(i, ":") && name >= 0) {
        initialisers = is(i - 1, ")") || is(i - 1, "noexcept");
      } else if (STATEMENT_WORDS.contains(word(i))) { // Old-style C, or a file included in a body.
        findLoops(i, end[i]);
        i = end[i];
        name = -1;
      }
    }
  }

  private String nameAt(int last) {
    for (int i = last; i >= Math.max(0, last - 3); i--) {
      if (is(i, "operator")) {
        return String.join("", tokens.words.subList(i, last + 1)) + (i == last ? "()" : "");
      }
    }
    return isName(last) ? word(last) : "";
  }

  private void findLoops(int from, int to) {
    BitSet tails = new BitSet();
    for (int i = from; i <= to; i++) {
      if (marks[i] != 0) {
        continue;
      }
      boolean called = is(i + 1, "(");
      int body = called ? partner[i + 1] + 1 : i;
      int last = -1;
      if (is(i, "do")) {
        int tail = endAt(i + 1) + 1;
        tails.set(tail - from);
        boolean once = (is(tail + 2, "0") || is(tail + 2, "false")) && is(tail + 3, ")");
        last = once ? -1 : end[i];
      } else if (called && (is(i, "for") || (is(i, "while") && !tails.get(i - from)))) {
        last = end[i];
      } else if (LOOP_CALLS.contains(word(i)) && (called || is(i + 1, "<"))) {
        found.calls.set(tokens.lines.get(i));
        last = end[i];
      } else if (called && isName(i) && !is(i, "while") && isMacroLoop(i, body)) {
        last = endAt(body);
      }
      if (last >= 0) {
        found.loops.add(new Findings.Extent(tokens.lines.get(i), tokens.lines.get(last)));
      }
    }
  }

  private boolean isMacroLoop(int i, int body) {
    return (is(body, "{") || isName(body))
        && word(i).length() < 100
        && LOOP_MACRO.matcher(word(i)).matches();
  }

  private int endAt(int i) {
    return i < count ? end[i] : count - 1;
  }

  private String word(int i) {
    return i >= 0 && i < count ? tokens.words.get(i) : "";
  }

  private boolean is(int i, String word) {
    return i >= 0
        && i < count
        && (word.length() == 1
            ? marks[i] == word.charAt(0)
            : marks[i] == 0 && word(i).equals(word));
  }

  private boolean isName(int i) {
    return !word(i).isEmpty()
        && CTokens.isWordPart(word(i).charAt(0))
        && !Character.isDigit(word(i).charAt(0));
  }
}
