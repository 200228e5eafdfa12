package jcollect.analysis.source;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The words and punctuation of C or C++, without comments, literals' contents or directives. */
final class CTokens {
  private static final Pattern LOOP_PRAGMA =
      Pattern.compile(
          "\\s*+#\\s*+pragma\\s++(?!omp\\s++(barrier|flush|taskwait|declare)|acc\\s++(wait|update|enter|exit)|once|GCC\\s++diag)");
  private static final Set<String> RAW_PREFIXES = Set.of("R", "LR", "uR", "UR", "u8R");
  private static final String LITERAL = "\"";

  final List<String> words = new ArrayList<>();
  final IntArrayList lines = new IntArrayList();

  private final Branches branches = new Branches();
  private final Map<String, String> known = new HashMap<>();
  private final String text;
  private int at;
  private int line = 1;

  /** Keeps the tokens of the lines that were compiled, and notes those lines and the directives. */
  CTokens(List<String> source, BitSet compiled, Findings found) {
    text = String.join("\n", source) + "\n";
    int lastTokenLine = 0;
    while (at < text.length()) {
      int start = line;
      String word = next();
      if (word.equals("#") && lastTokenLine != start) {
        directive(start, found);
      } else if (!word.isBlank()) {
        words.add(known.computeIfAbsent(word, same -> same));
        lines.add(start);
        lastTokenLine = line;
      }
    }
    found.leftOut = branches.leftOut(compiled, source.size());
    int kept = 0;
    for (int i = 0; i < words.size(); i++) {
      if (!found.leftOut.get(lines.get(i))) {
        found.code.set(lines.get(i));
        words.set(kept, words.get(i));
        lines.set(kept++, lines.get(i));
      }
    }
    words.subList(kept, words.size()).clear();
  }

  private void directive(int start, Findings found) {
    StringBuilder whole = new StringBuilder("#");
    while (at < text.length() && text.charAt(at) != '\n') {
      whole.append(next());
    }
    branches.add(start, whole.toString());
    if (LOOP_PRAGMA.matcher(whole).lookingAt()) {
      found.directives.set(start, line + 1);
    }
  }

  /** One token; white space for white space and comments. */
  private String next() {
    char c = text.charAt(at);
    int start = at;
    if (c == ' ' || c == '\t') {
      at++;
    } else if (c == '\\' && text.startsWith("\n", at + 1)) {
      moveTo(at + 2);
    } else if (c == '/' && text.startsWith("//", at)) {
      int end = text.indexOf('\n', at);
      while (text.charAt(end - 1) == '\\' && end + 1 < text.length()) {
        end = text.indexOf('\n', end + 1);
      }
      moveTo(end);
    } else if (c == '/' && text.startsWith("/*", at)) {
      movePast("*/", at + 2);
    } else if (c == '"' || c == '\'') {
      skipQuoted(c);
      return LITERAL;
    } else if (isWordPart(c)) {
      return word(start);
    } else {
      moveTo(at + (c == ':' && text.startsWith("::", at) ? 2 : 1));
      return Character.isWhitespace(c) ? " " : text.substring(start, at);
    }
    return " ";
  }

  private String word(int start) {
    boolean number = Character.isDigit(text.charAt(start));
    while (isWordPart(text.charAt(at))
        || (number && text.charAt(at) == '\'' && isWordPart(text.charAt(at + 1)))) {
      at++;
    }
    String word = text.substring(start, at);
    if (text.charAt(at) == '"' && RAW_PREFIXES.contains(word)) {
      int bracket = text.substring(at, Math.min(text.length(), at + 18)).indexOf('(');
      if (bracket > 0) {
        movePast(")" + text.substring(at + 1, at + bracket) + "\"", at + bracket);
        return LITERAL;
      }
    }
    return word;
  }

  /** A quote that is not closed, as in prose under {@code #if 0}, ends with its line. */
  private void skipQuoted(char quote) {
    int end = at + 1;
    while (end < text.length() && text.charAt(end) != quote && text.charAt(end) != '\n') {
      end += text.charAt(end) == '\\' ? 2 : 1;
    }
    moveTo(end < text.length() && text.charAt(end) == quote ? end + 1 : end);
  }

  private void movePast(String closer, int from) {
    int end = text.indexOf(closer, from);
    moveTo(end < 0 ? text.length() : end + closer.length());
  }

  private void moveTo(int end) {
    for (; at < Math.min(end, text.length()); at++) {
      line += text.charAt(at) == '\n' ? 1 : 0;
    }
  }

  static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$' || c > 127;
  }
}
