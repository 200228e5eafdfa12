package jcollect.analysis.parse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.loops.Effects;
import jcollect.analysis.loops.Head;
import jcollect.analysis.loops.Item;
import jcollect.analysis.loops.Item.Notes;
import jcollect.analysis.loops.Item.Written;
import jcollect.analysis.loops.LoopNest;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.CScopes.Declaration;
import jcollect.analysis.source.Dialect;
import jcollect.analysis.source.Outline;
import org.treesitter.TSLanguage;
import org.treesitter.TreeSitterC;
import org.treesitter.TreeSitterCpp;

/** A file of C or C++. */
final class CUnit extends Unit {
  private static final String UNFUSED = "__attribute__((optimize(\"fp-contract=off\")))";
  private static final Pattern FOR = Pattern.compile("\\bfor\\b");

  private final Node compiled;
  private final Node written;
  private final CComments comments;
  private final CUses uses;
  private final CValues values;
  private int actions;

  CUnit(String file, Lines lines, Project project) {
    super(file, lines, Dialect.C, project);
    boolean isC = !expansion.isMacro("__cplusplus");
    TSLanguage language = isC ? new TreeSitterC() : new TreeSitterCpp();
    CompletableFuture<Node> meanwhile =
        CompletableFuture.supplyAsync(
            () -> Node.parse(language, Node.withoutExtensions(codeOnly())));
    compiled = Node.parse(language, Node.withoutExtensions(expansion.lines.text));
    written = meanwhile.join();
    comments = new CComments(lines, written);
    CScopes scopes = new CScopes(compiled);
    uses = new CUses(compiled, scopes, expansion);
    values = new CValues(scopes, uses, this::respelled);
  }

  /** The file with blanks for its directives, and for the branches that they leave out. */
  private String codeOnly() {
    Outline outline = Outline.of(file, lines.all(), expansion.compiled(file));
    char[] text = lines.text.toCharArray();
    for (int line = 1; line <= lines.count(); line++) {
      String kept = outline.compiledText(line);
      kept.getChars(0, kept.length(), text, lines.start(line));
    }
    return new String(text);
  }

  private String respelled(Declaration declared, String type) {
    int line = lineOf(declared.whole().start);
    return line == 0 || line > lines.count() ? type : expansion.spellingOf(type, lines.get(line));
  }

  /** The line of this file that a place in the expansion comes from, or 0. */
  int lineOf(int offset) {
    return expansion.origin(expansion.lines.lineAt(offset), file);
  }

  /** As written, from the innermost. */
  private List<Node> loopsAround(int line) {
    if (line < 1 || line > lines.count()) {
      return List.of();
    }
    List<Node> loops = new ArrayList<>();
    for (Node node = written; node != null; ) {
      if (node.is("for_statement", "while_statement", "do_statement", "for_range_loop")) {
        loops.add(0, node);
      }
      node =
          node.parts().stream()
              .filter(each -> each.start <= lines.end(line) && each.end > lines.start(line))
              .max(
                  Comparator.comparingInt(
                      each ->
                          each.end - each.start + (each.isField("body") ? lines.text.length() : 0)))
              .orElse(null);
    }
    return loops;
  }

  @Override
  public int depthAt(int line) {
    return loopsAround(line).size();
  }

  @Override
  public Passage nest(int line, int outward, boolean withNext) {
    Node root = loopsAround(line).get(outward);
    List<Node> own = new ArrayList<>(List.of(root));
    Node parent = root.parent().orElseThrow();
    if (withNext) {
      int next = parent.parts().indexOf(root) + 1;
      if (!parent.is("compound_statement") || next == parent.parts().size()) {
        throw new Unsupported("no loop follows it");
      }
      own.add(parent.part(next));
    }
    List<Node> expanded = own.stream().map(this::compiledLoop).toList();
    int end = own.get(own.size() - 1).end;
    Optional<WorkSharing> sharing =
        WorkSharing.of(lines, directiveLines(lines.lineAt(root.start)))
            .filter(any -> !withNext && directivesOf(expanded.get(0)).count() == 1);
    checkDirectives(
        expanded,
        sharing.isPresent(),
        lines.between(lines.lineAt(root.start), lines.lineAt(end - 1)));
    List<Item> items = new ArrayList<>();
    for (int at = 0; at < own.size(); at++) {
      items.add(
          item(
              expanded.get(at),
              own.get(at),
              at == 0 ? root.start : root.end,
              at + 1 < own.size() ? own.get(at + 1).start : end,
              Set.of()));
    }
    LoopNest nest =
        new LoopNest(items, variable -> uses.isDeadAfter(values.declarationOf(variable), expanded));
    List<Node> before = parent.children().subList(0, parent.children().indexOf(root));
    int parentEnd = parent.is("compound_statement") ? -1 : before.get(before.size() - 1).end;
    return new Passage(this, nest, root.start, end, line, parentEnd, 0, sharing);
  }

  /** The same loop in the expansion: on the same line, and as far along it. */
  private Node compiledLoop(Node loop) {
    if (!loop.is("for_statement")) {
      throw new Unsupported("it is not a counted `for` loop");
    }
    int line = lines.lineAt(loop.start);
    List<Node> ours = loopsIn(written, lines, IntStream.of(line));
    List<Node> theirs =
        loopsIn(
            compiled,
            expansion.lines,
            IntStream.rangeClosed(1, expansion.lines.count())
                .filter(row -> expansion.origin(row, file) == line));
    if (ours.size() != theirs.size()) {
      throw new Unsupported("it is not compiled just once, as it is written");
    }
    Node same = theirs.get(ours.indexOf(loop));
    if (loop.hasError() || same.hasError() || same.ancestors().anyMatch(each -> each.is("ERROR"))) {
      throw new Unsupported("it cannot be parsed");
    }
    return same;
  }

  private static List<Node> loopsIn(Node tree, Lines text, IntStream rows) {
    return rows.boxed()
        .flatMap(row -> FOR.matcher(text.text).region(text.start(row), text.end(row)).results())
        .map(word -> tree.at(word.start()))
        .filter(word -> word.is("for"))
        .flatMap(word -> word.parent().stream())
        .toList();
  }

  /** Those of the one directive that ends just above a line. */
  private List<Integer> directiveLines(int below) {
    int first = below - 1;
    while (first > 1 && lines.get(first - 1).endsWith("\\")) {
      first--;
    }
    return first < 1 ? List.of() : List.of(first, below - 1);
  }

  private void checkDirectives(List<Node> nest, boolean isShared, List<String> text) {
    Node root = nest.get(0);
    int last = expansion.lines.lineAt(nest.get(nest.size() - 1).end);
    Stream<String> within =
        Stream.concat(
            text.stream().filter(each -> each.stripLeading().startsWith("#")),
            expansion.pragmas(expansion.lines.lineAt(root.start), last));
    Stream<String> above =
        directivesOf(root)
            .filter(each -> !isShared && !each.matches(".*\\b((end)?scop|barrier)\\s*"));
    checkNone(Stream.concat(above, within));
    checkNotJoined(
        root.ancestors().filter(each -> each.is("for_statement")).map(this::directivesOf).toList());
  }

  private Stream<String> directivesOf(Node statement) {
    int row = expansion.lines.lineAt(statement.start);
    int first = row;
    while (first > 1 && expansion.lines.get(first - 1).isBlank()) {
      first--;
    }
    boolean opensItsLine =
        expansion.lines.text.substring(expansion.lines.start(row), statement.start).isBlank();
    return opensItsLine ? expansion.pragmas(first, row) : Stream.empty();
  }

  /** Comments between {@code from} and {@code to} belong to it. */
  private Item item(Node expanded, Node own, int from, int to, Set<String> around) {
    if (expanded.is("for_statement") != own.is("for_statement")) {
      throw Unsupported.because("the macro in ", own.text(), " hides a loop");
    }
    List<String> above = comments.linesOf(from, own.start);
    int column = lines.columnAt(own.start);
    String prefix = lines.text.substring(lines.start(lines.lineAt(own.start)), own.start);
    Written text =
        new Written(
            (prefix.isBlank() ? prefix : " ".repeat(column))
                + lines.text.substring(own.start, own.end).replace("\r", ""),
            lines.lineAt(own.start),
            lines.lineAt(own.end - 1));
    if (!own.is("for_statement")) {
      Effects effects = new Effects();
      values.perform(expanded, effects);
      return new Item.Action(
          actions++,
          effects,
          text,
          new Notes(above, comments.restOfLine(own.end, to), List.of(), column));
    }
    Head head = new CHeads(values, this).of(expanded, own, around);
    Set<String> within = new HashSet<>(around);
    within.add(head.index().key);
    List<Node> theirs = statements(expanded.get("body"));
    List<Node> ours = statements(own.get("body"));
    if (theirs.size() != ours.size()) {
      throw new Unsupported("a macro hides some of its statements");
    }
    int opened = own.start + head.spelling().text().length();
    // A comment after the last statement lies outside a loop without braces.
    int closed = head.spelling().isEnclosed() ? own.end : to;
    List<Item> body = new ArrayList<>();
    for (int at = 0; at < ours.size(); at++) {
      int next = at + 1 < ours.size() ? ours.get(at + 1).start : closed;
      body.add(
          item(
              theirs.get(at), ours.get(at), at == 0 ? opened : ours.get(at - 1).end, next, within));
    }
    String beside = comments.restOfLine(opened, ours.isEmpty() ? closed : ours.get(0).start);
    List<String> below = new ArrayList<>();
    if (head.spelling().isEnclosed() && !ours.isEmpty()) {
      below.addAll(comments.linesOf(ours.get(ours.size() - 1).end, own.end));
      Stream.of(comments.restOfLine(own.end, to))
          .filter(each -> !each.isEmpty())
          .forEach(each -> below.add(" ".repeat(column + 1) + each));
    }
    Written whole =
        new Written(text.text() + comments.restOfLine(own.end, to), text.line(), text.lastLine());
    return new Item.Counted(
        head, body, Optional.of(whole), new Notes(above, beside, below, column));
  }

  private static List<Node> statements(Node body) {
    return body.is("compound_statement") ? body.parts() : List.of(body);
  }

  /** Only gcc decides what to fuse by the order of the loops. */
  @Override
  public Optional<Edit> unfusing(int line) {
    if (!expansion.isMacro("__GNUC__") || expansion.isMacro("__clang__")) {
      return Optional.empty();
    }
    return loopsAround(line).stream()
        .flatMap(Node::ancestors)
        .filter(each -> each.is("function_definition"))
        .findFirst()
        .map(routine -> lines.lineAt(routine.start))
        .filter(
            first ->
                !lines.get(first).contains(UNFUSED)
                    && !lines.get(Math.max(1, first - 1)).contains(UNFUSED))
        .filter(first -> !lines.get(first).matches("\\s*(template\\b|.*[;}].*\\().*"))
        .map(
            first -> {
              String indent = Lines.indentation(lines.get(first));
              String remark =
                  "/* Products are rounded one by one, so the loops' order does not change the"
                      + " results. */";
              return new Edit(
                  lines.start(first),
                  lines.start(first),
                  indent + remark + lines.lineBreak() + indent + UNFUSED + lines.lineBreak());
            });
  }

  @Override
  public Padding padding() {
    return new CPadding(this, written, values, uses);
  }
}
