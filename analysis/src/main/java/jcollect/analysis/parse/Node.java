package jcollect.analysis.parse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSLanguage;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TSTree;
import org.treesitter.TSTreeCursor;

/** A node of a syntax tree. Its children are fetched when first needed, and keep their identity. */
public final class Node {
  private static final int DEEPEST = 400;
  private static final int LONGEST_SECONDS = 60;
  private static final Pattern BLANKS = Pattern.compile("\\s++");
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\x01-\\x7f]");

  private static final String BRACKETS =
      "\\((?:[^()]++|\\((?:[^()]++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+\\))*+\\)";
  private static final Pattern EXTENSION =
      Pattern.compile(
          "\\b(?:(?:__attribute__|_Alignas|alignas)\\s*+"
              + BRACKETS
              + "|__extension__\\b)|\\*[* ]*+(?=\\[)");

  public final String type;
  public final int start;
  public final int end;
  private final TSNode own;
  private final String source;
  private final @Nullable Node parent;
  private final String field;
  private final int depth;
  private @Nullable List<Node> children;
  private @Nullable List<Node> parts;

  private Node(TSNode own, String source, @Nullable Node parent, String field) {
    this.own = own;
    this.source = source;
    this.parent = parent;
    this.field = field;
    depth = parent == null ? 0 : parent.depth + 1;
    type = own.getType();
    start = own.getStartByte();
    end = own.getEndByte();
    if (depth > DEEPEST) {
      throw new Unsupported("its syntax is nested over " + DEEPEST + " deep");
    }
  }

  static Node parse(TSLanguage language, String text) {
    TSParser parser = new TSParser();
    parser.setLanguage(language);
    // The parser counts bytes, so each character must be one.
    String ascii = NOT_ASCII.matcher(text).replaceAll(found -> " ".repeat(found.group().length()));
    parser.setTimeoutMicros(LONGEST_SECONDS * 1_000_000L);
    TSTree tree = parser.parseString(null, ascii);
    if (tree == null) {
      throw new Unsupported("it takes over " + LONGEST_SECONDS + " s to parse");
    }
    return new Node(tree.getRootNode(), text, null, "");
  }

  /**
   * C with blanks for what the grammars stumble over: attributes, and the star of {@code new
   * T*[n]}.
   */
  static String withoutExtensions(String text) {
    return EXTENSION.matcher(text).replaceAll(found -> found.group().replaceAll("[^\n]", " "));
  }

  /** With punctuation and comments. */
  List<Node> children() {
    if (children == null) {
      List<Node> found = new ArrayList<>();
      if (own.getChildCount() > 0) {
        TSTreeCursor cursor = new TSTreeCursor(own);
        for (boolean more = cursor.gotoFirstChild(); more; more = cursor.gotoNextSibling()) {
          String name = Objects.toString(cursor.currentFieldName(), "");
          found.add(new Node(cursor.currentNode(), source, this, name));
        }
      }
      children = found;
    }
    return children;
  }

  /** Without them. */
  public List<Node> parts() {
    if (parts == null) {
      parts =
          children().stream().filter(each -> each.own.isNamed() && !each.is("comment")).toList();
    }
    return parts;
  }

  public Node part(int index) {
    if (index >= parts().size()) {
      throw unknown();
    }
    return parts().get(index);
  }

  public List<Node> all(String name) {
    return children().stream().filter(each -> each.field.equals(name)).toList();
  }

  public Optional<Node> find(String name) {
    return all(name).stream().findFirst();
  }

  public Node get(String name) {
    return find(name).orElseThrow(this::unknown);
  }

  /** Whether a keyword or a sign stands directly in it. */
  public boolean has(String word) {
    return children().stream()
        .anyMatch(each -> each.end - each.start == word.length() && each.text().equals(word));
  }

  public boolean is(String... types) {
    return Arrays.asList(types).contains(type);
  }

  public boolean isField(String name) {
    return field.equals(name);
  }

  public Optional<Node> parent() {
    return Optional.ofNullable(parent);
  }

  /** From its parent outward. */
  public Stream<Node> ancestors() {
    return Stream.iterate(parent, Objects::nonNull, each -> requireNonNull(each).parent);
  }

  /** It, and all within it. */
  public Stream<Node> descendants() {
    return Stream.concat(Stream.of(this), parts().stream().flatMap(Node::descendants));
  }

  /** The innermost node that holds a character. */
  Node at(int offset) {
    for (Node child : children()) {
      if (child.start <= offset && offset < child.end) {
        return child.at(offset);
      }
    }
    return this;
  }

  public boolean holds(Node other) {
    return start <= other.start && other.end <= end;
  }

  public boolean hasError() {
    return own.hasError();
  }

  public Node withoutBrackets() {
    return is("parenthesized_expression", "condition_clause") && parts().size() == 1
        ? part(0).withoutBrackets()
        : this;
  }

  public String text() {
    return source.substring(start, end);
  }

  /** Its text on one line, without comments. */
  public String line() {
    return line(end).strip();
  }

  /** The same, as far as one of its descendants. */
  public String textBefore(Node inner) {
    return line(inner.start);
  }

  private String line(int until) {
    StringBuilder text = new StringBuilder(source.substring(start, until));
    if (text.indexOf("/") >= 0) {
      blankComments(text, start);
    }
    return BLANKS.matcher(text).replaceAll(" ");
  }

  private void blankComments(StringBuilder text, int from) {
    if (is("comment") && end - from <= text.length()) {
      text.replace(start - from, end - from, " ".repeat(end - start));
    }
    children().forEach(child -> child.blankComments(text, from));
  }

  /** The name that a declarator of C declares. */
  public Optional<Node> declared() {
    return is("identifier", "field_identifier")
        ? Optional.of(this)
        : !type.endsWith("declarator")
            ? Optional.empty()
            : find("declarator").or(() -> parts().stream().findFirst()).flatMap(Node::declared);
  }

  /** The declaration that declares this name. */
  public Optional<Node> declaration() {
    Node declarator = this;
    while (declarator.parent != null && declarator.parent.type.endsWith("declarator")) {
      declarator = declarator.parent;
    }
    return declarator.isField("declarator") && declarator.declared().equals(Optional.of(this))
        ? declarator.parent()
        : Optional.empty();
  }

  /** Without blanks, for comparing. */
  public String bare() {
    return BLANKS.matcher(text()).replaceAll("");
  }

  Unsupported unknown() {
    return Unsupported.because("", text(), " is not understood");
  }
}
