package jcollect.analysis.render;

import java.util.ArrayList;
import java.util.List;

/** Lays out source or instructions behind a margin of figures. Code is wrapped, and never cut. */
final class Listing {
  private static final String GAP = "  ";
  private static final String ASIDE = ">> ";
  private static final int NARROWEST_CODE = 30;
  private static final int WIDEST_ASIDE = 90;
  private static final int LONGEST_LINE = 1000;

  private Listing() {}

  static boolean isListing(Table table) {
    return !table.columns().isEmpty()
        && table.columns().get(table.columns().size() - 1).role() == Column.Role.CODE;
  }

  static List<String> lines(Table table, Terminal terminal) {
    int code = table.columns().size() - 1;
    List<Strip> margin = new ArrayList<>();
    for (int i = 0; i < code; i++) {
      margin.addAll(Strip.of(table, i, terminal.unicode()));
    }
    int[] widths = margin.stream().mapToInt(Strip::width).toArray();
    String heading = TextTable.line(margin, widths, Strip::heading);
    int indent = Printable.width(heading);
    int room = Math.max(NARROWEST_CODE, terminal.width() - indent);
    List<String> lines =
        new ArrayList<>(List.of(terminal.bold(heading + table.columns().get(code).name())));
    for (int row = 0; row < table.rows().size(); row++) {
      int index = row;
      String start = TextTable.line(margin, widths, strip -> strip.texts().get(index));
      for (String part : parts(table.rows().get(row).get(code), room, terminal)) {
        lines.add((start + part).stripTrailing());
        start = " ".repeat(indent);
      }
    }
    return lines;
  }

  private static List<String> parts(Cell cell, int room, Terminal terminal) {
    List<String> parts = new ArrayList<>();
    if (cell instanceof Cell.Aside aside) {
      String indent = " ".repeat(Math.min(aside.indent(), room / 4));
      String text = Printable.clip(Printable.of(aside.text()), LONGEST_LINE);
      for (String line :
          Printable.wrap(text, Math.min(room - indent.length() - ASIDE.length(), WIDEST_ASIDE))) {
        parts.add(
            indent + terminal.aside((parts.isEmpty() ? ASIDE : " ".repeat(ASIDE.length())) + line));
      }
      return parts;
    }
    String rest =
        cell instanceof Cell.Text text
            ? Printable.clip(Printable.of(text.text()), LONGEST_LINE)
            : "";
    String indent = "";
    do {
      String part = Printable.prefix(rest, room - indent.length());
      parts.add(indent + part);
      rest = rest.substring(part.length());
      indent = GAP + GAP;
    } while (!rest.isBlank());
    return parts;
  }
}
