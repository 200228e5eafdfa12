package jcollect.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Joins the page's modules into one script, since a browser loads no modules from a file. Each
 * becomes a function that returns its exports, after those of the modules that it imports.
 */
final class Script {
  private static final Pattern IMPORT =
      Pattern.compile("^import (\\{[^}]*+\\}) from \"\\./(\\w++)\\.js\";$", Pattern.MULTILINE);
  private static final Pattern EXPORT =
      Pattern.compile("^export ((?:async )?(?:function|const|class) (\\w++))", Pattern.MULTILINE);

  private static final Pattern SHEET = Pattern.compile("@import \"(\\w++\\.css)\";");
  private static final Pattern SPARE =
      Pattern.compile("/\\*\\*\\s.*?\\*/|^ ++", Pattern.MULTILINE | Pattern.DOTALL);

  private final Set<String> joined = new HashSet<>();
  private final StringBuilder text = new StringBuilder("\"use strict\";\n");

  private Script() {}

  static String joined() {
    Script script = new Script();
    script.add("main");
    return lean(script.text.toString());
  }

  /** The sheets that {@code page.css} imports, in its order. */
  static String styles() {
    return lean(
        SHEET
            .matcher(resource("page.css"))
            .replaceAll(found -> Matcher.quoteReplacement(resource(found.group(1)))));
  }

  /** Without types and indentation, which are a third of it. No string may span lines. */
  private static String lean(String source) {
    return SPARE.matcher(source).replaceAll("");
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(String module) {
    if (!joined.add(module)) {
      return;
    }
    String source = resource(module + ".js");
    IMPORT.matcher(source).results().forEach(found -> add(found.group(2)));
    List<String> exports = EXPORT.matcher(source).results().map(found -> found.group(2)).toList();
    String body = IMPORT.matcher(source).replaceAll("const $1 = $2Module;");
    text.append("const " + module + "Module = (() => {\n")
        .append(EXPORT.matcher(body).replaceAll("$1"))
        .append("return {" + String.join(", ", exports) + "};\n})();\n");
  }
}
