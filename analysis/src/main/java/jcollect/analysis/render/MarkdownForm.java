package jcollect.analysis.render;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.profile.Diagnostic;

/** A report for a pull request or a bug report. */
public final class MarkdownForm {
  private MarkdownForm() {}

  public static String of(Report report) {
    StringBuilder text = new StringBuilder();
    report.summary().forEach(sentence -> text.append(escape(sentence)).append("\n\n"));
    report
        .facts()
        .forEach(
            (label, fact) ->
                text.append("- **").append(label).append(":** ").append(escape(fact)).append('\n'));
    for (Table table : report.tables().get()) {
      text.append("\n### ").append(escape(table.title())).append("\n\n");
      if (!table.rows().isEmpty() && Listing.isListing(table)) {
        appendListing(text, table);
      } else if (!table.rows().isEmpty()) {
        append(text, table);
      }
      for (String footnote : table.footnotes()) {
        text.append('\n').append(escape(footnote)).append('\n');
      }
    }
    text.append(report.caveats().isEmpty() ? "" : "\n");
    for (Diagnostic caveat : report.caveats()) {
      text.append("- **")
          .append(TextForm.label(caveat))
          .append(":** ")
          .append(escape(caveat.text()))
          .append('\n');
    }
    return text.toString();
  }

  /** The fence is longer than any run of backticks in the code. */
  private static void appendListing(StringBuilder text, Table table) {
    String code =
        String.join("\n", Listing.lines(table, new Terminal(Terminal.UNLIMITED, false, true)));
    int longest =
        Pattern.compile("`+")
            .matcher(code)
            .results()
            .mapToInt(run -> run.end() - run.start())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    text.append(fence).append("text\n").append(code).append('\n').append(fence).append('\n');
  }

  private static void append(StringBuilder text, Table table) {
    List<Strip> strips = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      strips.addAll(Strip.of(table, i, true));
    }
    appendRow(text, strips, strip -> escape(strip.heading()));
    appendRow(text, strips, strip -> strip.rightAligned() ? "---:" : "---");
    for (int row = 0; row < table.rows().size(); row++) {
      int index = row;
      appendRow(text, strips, strip -> escape(strip.texts().get(index)));
    }
  }

  private static void appendRow(
      StringBuilder text, List<Strip> strips, Function<Strip, String> cell) {
    text.append(strips.stream().map(cell).collect(Collectors.joining(" | ", "| ", " |\n")));
  }

  /** A lone underscore between letters or digits is no emphasis, so event names stay readable. */
  private static String escape(String text) {
    return Printable.of(text)
        .replaceAll("[\\\\`*\\[\\]<>|~&$#]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})", "\\\\$0");
  }
}
