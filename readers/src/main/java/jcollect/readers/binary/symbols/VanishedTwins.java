package jcollect.readers.binary.symbols;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Dw;
import jcollect.readers.binary.dwarf.Language;

/**
 * When gcc folds two routines and then clones the one it kept, the other leaves no symbol: only an
 * entry without code, as does a routine that is never called. Their source text tells them apart.
 */
final class VanishedTwins {
  private static final long MAX_SOURCE_BYTES = 16 << 20;
  private static final int MAX_BLOCK_DEPTH = 64;
  private static final Pattern TOKEN = Pattern.compile("(?s)//[^\\n]*+|/\\*.*?\\*/|\\w++|\\S");

  private String file = "";
  private List<String> lines = List.of();

  /** The entries without code whose text is that of a routine, but for the names of variables. */
  List<Die> of(Die routine) {
    Die kept = Origins.of(routine).with(Dw.DW_AT_decl_line);
    List<Die> twins = new ArrayList<>();
    if (!kept.unit().producer().startsWith("GNU C") || kept.unit().language() == Language.FORTRAN) {
      return twins;
    }
    List<String> variables = variables(kept, 0);
    for (Die other : kept.unit().subprograms()) {
      if (!other.has(Dw.DW_AT_low_pc)
          && !other.has(Dw.DW_AT_ranges)
          && !other.has(Dw.DW_AT_inline)
          && !other.has(Dw.DW_AT_abstract_origin)
          && other.number(Dw.DW_AT_decl_line) != kept.number(Dw.DW_AT_decl_line)
          && variables(other, 0).size() == variables.size()
          && Origins.of(other).file().equals(Origins.of(kept).file())) {
        List<String> text = text(other);
        if (!text.isEmpty() && text.equals(text(kept))) {
          twins.add(other);
        }
      }
    }
    return twins;
  }

  private static List<String> variables(Die scope, int depth) {
    List<String> names = new ArrayList<>();
    for (Die child : scope.children()) {
      if (child.tag() == Dw.DW_TAG_formal_parameter || child.tag() == Dw.DW_TAG_variable) {
        names.add(child.string(Dw.DW_AT_name));
      } else if (child.tag() == Dw.DW_TAG_lexical_block && depth < MAX_BLOCK_DEPTH) {
        names.addAll(variables(child, depth + 1));
      }
    }
    return names;
  }

  /** Its tokens from its name to its closing brace, with numbers for its own names; or none. */
  private List<String> text(Die routine) {
    Origins origins = Origins.of(routine);
    Map<String, String> numbers = new HashMap<>(Map.of(origins.name(), "#"));
    for (String variable : variables(routine, 0)) {
      numbers.putIfAbsent(variable, "#" + numbers.size());
    }
    read(origins.file());
    int first = Math.min(Math.max(0, origins.line() - 1), lines.size());
    List<String> tokens = new ArrayList<>();
    int depth = 0;
    Matcher found = TOKEN.matcher(String.join("\n", lines.subList(first, lines.size())));
    while (found.find()) {
      String token = found.group();
      boolean comment = token.startsWith("//") || token.startsWith("/*");
      if (!comment && (!tokens.isEmpty() || token.equals(origins.name()))) {
        tokens.add(numbers.getOrDefault(token, token));
        depth += token.equals("{") ? 1 : 0;
        if (token.equals("}") && --depth == 0) {
          return tokens;
        }
      }
    }
    return List.of();
  }

  private void read(String name) {
    if (!name.equals(file)) {
      file = name;
      try {
        Path path = OsText.path(name);
        boolean fit = Files.isRegularFile(path) && Files.size(path) <= MAX_SOURCE_BYTES;
        lines = fit ? Files.readAllLines(path, StandardCharsets.ISO_8859_1) : List.of();
      } catch (IOException unreadable) {
        lines = List.of();
      }
    }
  }
}
