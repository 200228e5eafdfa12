package jcollect.events.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name of C++, Fortran or Rust, taken apart at its qualifiers so that spellings can be compared.
 */
final class QualifiedName {
  private static final String LAMBDA = "lambda";
  private static final String CALL = "operator()";
  private static final String ANONYMOUS = "(anonymous namespace)";
  private static final int MAX_NESTING = 8;
  private static final Pattern OPERATOR =
      Pattern.compile(
          "operator(?: *(?:\\( *\\)|\\["
              + " *\\]|<=>|->\\*?|<<=?|>>=?|&&|\\|\\||\\+\\+|--|[-+*/%^&|~!=<>]=?|,)|[ \"][^(]++)");
  private static final Pattern TRAILING_UNDERSCORES = Pattern.compile("(?<=[^_])_++$");

  /**
   * One level.
   *
   * @param arguments a template's, without their brackets; or what tells a lambda from others
   */
  private record Part(String word, @Nullable String arguments, @Nullable String parameters) {}

  private final List<Part> parts;
  private final String fragment;

  private QualifiedName(List<Part> parts) {
    this.parts = parts;
    String last = "";
    for (Part part : parts) {
      last = part.word().equals(LAMBDA) || part.word().equals(CALL) ? last : part.word();
    }
    fragment = last.startsWith("operator") ? "" : loosely(last).replace("~", "");
  }

  static QualifiedName of(String name) {
    List<Part> parts = new ArrayList<>();
    parse(name, parts, 0);
    int last = parts.size() - 1;
    if (last > 0 && parts.get(last).word().equals(CALL) && isLambda(parts.get(last - 1))) {
      parts.remove(last);
    }
    return new QualifiedName(parts);
  }

  static String withoutParameters(String name) {
    int depth = 0;
    for (int i = name.lastIndexOf(')'); i > 0; i--) {
      depth += name.charAt(i) == ')' ? 1 : name.charAt(i) == '(' ? -1 : 0;
      if (depth == 0) {
        return name.substring(0, i);
      }
    }
    return name;
  }

  /** The last identifier, in lower case. */
  String fragment() {
    return fragment;
  }

  /** The routine whose lambda this is; or no name. */
  QualifiedName aroundLambda() {
    int first = 0;
    while (first < parts.size() && !isLambda(parts.get(first))) {
      first++;
    }
    return new QualifiedName(parts.subList(0, first < parts.size() ? first : 0));
  }

  /** Whether the other is this with more qualifiers in front. */
  boolean isEndOf(QualifiedName other) {
    int extra = other.parts.size() - parts.size();
    boolean same = extra >= 0 && !parts.isEmpty();
    for (int i = 0; same && i < parts.size(); i++) {
      Part theirs = other.parts.get(extra + i);
      same = parts.get(i).word().equals(theirs.word()) && detailsFit(parts.get(i), theirs, false);
    }
    return same;
  }

  /** Whether the other is this with more qualifiers anywhere, as an inline namespace adds. */
  boolean abridges(QualifiedName other) {
    int own = parts.size() - 1;
    for (int i = other.parts.size() - 1; i >= 0 && own >= 0; i--) {
      Part theirs = other.parts.get(i);
      if (loosely(parts.get(own).word()).equals(loosely(theirs.word()))
          && detailsFit(parts.get(own), theirs, true)) {
        own--;
      } else if (own == parts.size() - 1) {
        return false;
      }
    }
    return own < 0 && !parts.isEmpty();
  }

  private static boolean detailsFit(Part typed, Part known, boolean loosely) {
    String arguments = typed.arguments();
    String parameters = typed.parameters();
    return (arguments == null
            || (known.arguments() != null
                && TypeLists.fit("<" + arguments + ">", "<" + known.arguments() + ">")))
        && (parameters == null
            || (loosely && parameters.isBlank())
            || (known.parameters() != null && TypeLists.fit(parameters, known.parameters())));
  }

  private static boolean isLambda(Part part) {
    return part.word().equals(LAMBDA);
  }

  private static String loosely(String word) {
    return TRAILING_UNDERSCORES.matcher(word).replaceFirst("").toLowerCase(Locale.ROOT);
  }

  private static void parse(String name, List<Part> parts, int nesting) {
    StringBuilder word = new StringBuilder();
    String arguments = null;
    String parameters = null;
    int first = parts.size();
    Matcher operator = OPERATOR.matcher(name);
    for (int at = 0, next; at <= name.length(); at = next) {
      char c = at < name.length() ? name.charAt(at) : 0;
      next = "<({[".indexOf(c) >= 0 ? endOfGroup(name, at) : at + 1;
      String inside = next > at + 1 ? name.substring(at + 1, next - 1) : "";
      if (name.startsWith("::<", at) && !word.isEmpty() && !name.startsWith("::<impl ", at)) {
        next = at + 2; // Rust's way to give arguments.
      } else if (at == name.length() || name.startsWith("::", at) || isOtherQualifier(name, at)) {
        if (!word.isEmpty()) {
          String text = word.toString().strip();
          parts.add(new Part(text.equals("closure") ? LAMBDA : text, arguments, parameters));
        }
        word.setLength(0);
        arguments = null;
        parameters = null;
        next = name.startsWith("::", at) ? at + 2 : next;
      } else if (word.isEmpty() && operator.region(at, name.length()).lookingAt()) {
        word.append(operator.group().replace(" ", ""));
        next = operator.end();
      } else if (c == '<' && word.isEmpty() && nesting < MAX_NESTING) {
        for (String side : inside.split(" as ", 2)) { // Rust's <Type as Trait>
          parse(side, parts, nesting + 1);
        }
      } else if (c == '<') {
        arguments = inside;
      } else if (c == '{' && (inside.contains(LAMBDA) || inside.contains("closure"))) {
        word.append(LAMBDA);
        arguments = inside.matches("\\{?(?:lambda|closure)\\}?") ? null : inside;
      } else if (c == '(' && !name.startsWith(ANONYMOUS, at)) {
        parameters = inside;
      } else if (c == ' ' && parameters == null && isAfterReturnType(name, at, word)) {
        parts.subList(first, parts.size()).clear();
        word.setLength(0);
        arguments = null;
      } else if (parameters == null
          && c != '('
          && !name.startsWith("[abi:", at)
          && !(word.isEmpty() && "*& ".indexOf(c) >= 0)) {
        word.append(name, at, next);
      }
    }
  }

  /** Users also write {@code solver.init}, {@code solver:init} and {@code solver%init}. */
  private static boolean isOtherQualifier(String name, int at) {
    return ".:%".indexOf(name.charAt(at)) >= 0
        && at + 1 < name.length()
        && Character.isJavaIdentifierStart(name.charAt(at + 1));
  }

  private static boolean isAfterReturnType(String name, int space, CharSequence word) {
    return !word.isEmpty()
        && name.indexOf('(', space) > space + 1
        && "<: ".indexOf(name.charAt(space + 1)) < 0;
  }

  /** The index after the bracket that closes the one given; or the end. */
  private static int endOfGroup(String name, int open) {
    int angles = 0;
    int others = 0;
    for (int i = open; i < name.length(); i++) {
      switch (name.charAt(i)) {
        case '(', '{', '[' -> others++;
        case ')', '}', ']' -> others--;
        case '<' -> angles += others == 0 ? 1 : 0;
        case '>' -> angles -= others == 0 && name.charAt(i - 1) != '-' ? 1 : 0;
        default -> {}
      }
      if (angles <= 0 && others <= 0) {
        return i + 1;
      }
    }
    return name.length();
  }
}
