package jcollect.analysis.parse;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.source.FortranStatements;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;
import org.treesitter.TreeSitterC;
import org.treesitter.TreeSitterCpp;
import org.treesitter.TreeSitterFortran;

/**
 * Some lines of a profile's stored source, parsed as they are written. There is no compiler to
 * expand them, so the tree may have errors, around which it is still good. Throws {@link
 * Unsupported} if there is no tree at all.
 */
public final class Excerpt {
  private static final int MOST_CHARACTERS = 8 << 20;

  public final Node root;
  public final Syntax syntax;
  private final String file;
  private final Lines text;

  /** The file's line for each of the text's. */
  private final int[] origins;

  private Excerpt(String file, Syntax syntax, String text, int[] origins) {
    if (text.length() > MOST_CHARACTERS) {
      throw new Unsupported("it has over 8 MB");
    }
    this.file = file;
    this.syntax = syntax;
    this.text = new Lines(text);
    this.origins = origins;
    try {
      root =
          Node.parse(
              syntax == Syntax.FORTRAN
                  ? new TreeSitterFortran()
                  : file.endsWith(".c") ? new TreeSitterC() : new TreeSitterCpp(),
              text);
    } catch (LinkageError e) {
      throw new Unsupported("the parser does not run here");
    }
  }

  /** For lines within a routine, whose statements are then {@link #statements}. */
  public static Excerpt ofBody(Outline outline, String file, int first, int last) {
    return outline.syntax() == Syntax.FORTRAN
        ? ofFortran(
            outline.statements().stream()
                .filter(each -> each.line() >= first && each.line() <= last)
                .toList())
        : ofC(outline, file, first, last, "void f() {", "}");
  }

  public static Excerpt ofCFile(Outline outline, String file) {
    return ofC(outline, file, 1, outline.lineCount(), "", "");
  }

  /** Takes one {@code #define} of either language. */
  public static Node ofDefinition(String line) {
    return new Excerpt(".c", Syntax.C, line + "\n", new int[2]).root.part(0);
  }

  private static Excerpt ofC(
      Outline outline, String file, int first, int last, String before, String after) {
    StringBuilder text = new StringBuilder(before).append('\n');
    for (int line = first; line <= last; line++) {
      text.append(outline.compiledText(line)).append('\n');
    }
    return new Excerpt(
        file,
        Syntax.C,
        Node.withoutExtensions(text + after),
        IntStream.rangeClosed(first - 1, Math.max(first, last + 1)).toArray());
  }

  /** The grammar knows free form alone, so each statement gets one line. */
  public static Excerpt ofFortran(List<FortranStatements.Statement> statements) {
    StringBuilder text = new StringBuilder("program p\n");
    int[] origins = new int[statements.size() + 3];
    for (int i = 0; i < statements.size(); i++) {
      text.append(statements.get(i).written().replaceAll("['\"]", "''")).append('\n');
      origins[i + 1] = statements.get(i).line();
    }
    return new Excerpt("", Syntax.FORTRAN, text + "end program\n", origins);
  }

  /** The head of a Fortran routine, which is then the root's first part. */
  public static Excerpt ofFortranHead(FortranStatements.Statement head) {
    return new Excerpt(
        "", Syntax.FORTRAN, head.written().replaceAll("['\"]", "''") + "\nend\n", new int[3]);
  }

  /** Those of a body. If it has errors, they may be any pieces. */
  public List<Node> statements() {
    return root.parts().stream()
        .flatMap(
            top ->
                top.is("function_definition")
                    ? top.get("body").parts().stream()
                    : top.is("program") ? top.parts().stream() : Stream.of(top))
        .filter(each -> !each.is("program_statement", "end_program_statement"))
        .toList();
  }

  /** That of the file, on which a node begins. */
  public int lineOf(Node node) {
    return origins[text.lineAt(node.start) - 1];
  }

  public int lastLineOf(Node node) {
    return origins[text.lineAt(Math.max(node.start, node.end - 1)) - 1];
  }

  /** From 1, in C. */
  public boolean covers(Node node, int line, int column) {
    int offset = text.start(line - origins[0] + 1) + column - 1;
    return node.start <= offset && offset < node.end;
  }

  /** The nodes that spell a name. */
  public List<Node> usesOf(String name) {
    return Pattern.compile(
            "(?<!\\w)" + Pattern.quote(name) + "(?!\\w)",
            syntax == Syntax.FORTRAN ? Pattern.CASE_INSENSITIVE : 0)
        .matcher(text.text)
        .results()
        .map(found -> root.at(found.start()))
        .filter(node -> node.end - node.start == name.length())
        .toList();
  }

  /** With other text for some nodes, which come in order. All else stays on its line. */
  public Excerpt replacing(Map<Node, String> replacements) {
    StringBuilder changed = new StringBuilder();
    int at = 0;
    for (Map.Entry<Node, String> each : replacements.entrySet()) {
      changed.append(text.text, at, each.getKey().start).append(each.getValue());
      changed.append(each.getKey().text().replaceAll("[^\n]+", ""));
      at = each.getKey().end;
    }
    return new Excerpt(file, syntax, changed + text.text.substring(at), origins);
  }
}
