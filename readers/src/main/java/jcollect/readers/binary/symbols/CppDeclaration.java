package jcollect.readers.binary.symbols;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the name and the parameter list out of a demangled C++ declaration. */
final class CppDeclaration {
  private static final Pattern NOISE = Pattern.compile("\\[abi:\\w+\\]| \\[clone [^\\]]*\\]");
  private static final Pattern CLANG_LAMBDA = Pattern.compile("(\\$_\\d+)(?=::operator\\(\\))");
  private static final Pattern THUNK = Pattern.compile("^[a-z -]+ (?:thunk to|clone for) ");
  private static final Pattern SPECIAL = Pattern.compile("[A-Za-z -]+ (?:to|for) ");
  private static final Pattern QUALIFIERS =
      Pattern.compile("(?: const| volatile| restrict| &&?)*+");
  private static final Pattern DECLARATOR = Pattern.compile("\\((?:[\\w:]+::)?[*&]+ ?");
  private static final Pattern OPERATOR =
      Pattern.compile(
          "operator(?:\\(\\)|\\[\\]|\"\""
              + " ?\\w+|<=>|->\\*?|<<=?|>>=?|&&|\\|\\||\\+\\+|--|[-+*/%^&|~!=<>]=?|,)(?: (?=<))?");
  private static final String ANONYMOUS = "(anonymous namespace)";

  private final String text;
  private final StringBuilder name = new StringBuilder();
  private int start;
  private int at;

  private CppDeclaration(String text) {
    this.text = text;
  }

  static Routine parse(String demangled) {
    String text = demangled.indexOf('[') < 0 ? demangled : NOISE.matcher(demangled).replaceAll("");
    if (text.indexOf('$') >= 0) {
      text = CLANG_LAMBDA.matcher(text).replaceAll("{lambda $1}");
    }
    // A thunk is a way into its routine, and often a whole copy of it.
    text = THUNK.matcher(text).replaceFirst("");
    Matcher special = SPECIAL.matcher(text);
    String prefix = special.lookingAt() ? special.group() : ""; // "TLS init function for "
    Routine routine = new CppDeclaration(text.substring(prefix.length())).scan();
    return new Routine(prefix + routine.name(), prefix + routine.fullName(), "");
  }

  /** Reads from the left; outside brackets, a space ends a return type, and the name restarts. */
  private Routine scan() {
    boolean inOperatorName = false; // "operator new", "operator unsigned long"
    while (at < text.length()) {
      char c = text.charAt(at);
      int end = endOfOperator(at);
      if (end > at) {
        keep(end);
      } else if (startsWord(at, "operator ")) {
        inOperatorName = true;
        keep(at + "operator ".length());
      } else if (text.startsWith(ANONYMOUS, at)) {
        keep(at + ANONYMOUS.length());
      } else if (startsWord(at, "decltype (") || startsWord(at, "decltype(")) {
        keep(endOfGroup(text.indexOf('(', at)));
      } else if (c == ' ' && !inOperatorName) {
        restart(Math.max(at + 1, endOf(DECLARATOR, at + 1))); // "void (*f<int>(int))(char)"
      } else if (c == '(' && inOperatorName && endOf(DECLARATOR, at) > at) {
        keep(endOfGroup(endOfGroup(at))); // "operator void (*)(int)"
      } else if (c == '(') {
        at = endOf(QUALIFIERS, endOfGroup(at));
        if (!text.startsWith("::", at)) {
          break;
        }
        inOperatorName = false; // Those were the parameters of an enclosing routine.
      } else {
        keep(c == '<' || c == '{' || c == '[' ? endOfGroup(at) : at + 1);
      }
    }
    return name.isEmpty()
        ? Routine.plain(text)
        : new Routine(name.toString(), text.substring(start, at), "");
  }

  private void keep(int end) {
    name.append(text, at, end);
    at = end;
  }

  private void restart(int newStart) {
    name.setLength(0);
    start = newStart;
    at = newStart;
  }

  /** Within other brackets, angle brackets may be comparisons, and need no counting. */
  private int endOfGroup(int open) {
    int angles = 0;
    int others = 0;
    int i = open;
    while (i < text.length()) {
      int operatorEnd = endOfOperator(i);
      if (operatorEnd > i) {
        i = operatorEnd;
        continue;
      }
      switch (text.charAt(i)) {
        case '(', '{', '[' -> others++;
        case ')', '}', ']' -> others--;
        case '<' -> angles += others == 0 && !isComparison(i) ? 1 : 0;
        case '>' -> angles -= others == 0 && !text.startsWith(">=(", i) ? 1 : 0;
        default -> {}
      }
      i++;
      if (angles <= 0 && others <= 0) {
        break;
      }
    }
    return i;
  }

  /** The demangler writes {@code (a)<(b)}, {@code (a)<<(b)} and {@code x::value<=(b)}. */
  private boolean isComparison(int i) {
    boolean afterOperand =
        i > 0 && text.charAt(i - 1) == ')' && !text.startsWith("operator()", i - 10);
    return afterOperand || text.startsWith("<=", i) || text.startsWith(")<<", i - 2);
  }

  private int endOfOperator(int i) {
    return startsWord(i, "operator") ? endOf(OPERATOR, i) : i;
  }

  private boolean startsWord(int i, String word) {
    return text.startsWith(word, i)
        && (i == 0 || !Character.isJavaIdentifierPart(text.charAt(i - 1)));
  }

  private int endOf(Pattern pattern, int from) {
    Matcher matcher = pattern.matcher(text).region(from, text.length());
    return matcher.lookingAt() ? matcher.end() : from;
  }
}
