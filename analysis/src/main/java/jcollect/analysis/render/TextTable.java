package jcollect.analysis.render;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lays a table out within a width. Figures are never cut or dropped: names are abridged, and what
 * still does not fit goes on in further panels, with the keys repeated.
 */
final class TextTable {
  private static final String GAP = "  ";
  private static final int NARROWEST_NAME = 12;
  private static final int READABLE_KEY = 16;
  private static final int NARROWEST_TAIL = 24;
  private static final int WIDEST_NAME = 100;
  private static final int WIDEST_PROSE = 80;

  private final Terminal terminal;
  private final int rows;
  private final List<Strip> names = new ArrayList<>();
  private final Map<String, List<List<Strip>>> figuresByTopic = new LinkedHashMap<>();
  private final List<String> lines = new ArrayList<>();
  private @Nullable Strip tail;

  private TextTable(Table table, Terminal terminal) {
    this.terminal = terminal;
    rows = table.rows().size();
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = table.columns().get(i);
      List<Strip> strips = Strip.of(table, i, terminal.unicode());
      switch (column.role()) {
        case KEY, DETAIL -> names.add(strips.get(0).cutTo(WIDEST_NAME));
        case EXCERPT, PROSE -> tail = strips.get(0);
        default ->
            figuresByTopic.computeIfAbsent(column.topic(), t -> new ArrayList<>()).add(strips);
      }
    }
  }

  static List<String> lines(Table table, Terminal terminal) {
    if (Listing.isListing(table)) {
      return Listing.lines(table, terminal);
    }
    TextTable layout = new TextTable(table, terminal);
    layout.layOut();
    return layout.lines;
  }

  private void layOut() {
    List<List<Strip>> first = figuresByTopic.values().stream().findFirst().orElse(List.of());
    int widestFigure =
        figuresByTopic.values().stream()
            .flatMap(List::stream)
            .mapToInt(TextTable::width)
            .max()
            .orElse(0);
    int room = terminal.width() + GAP.length();
    int widestTopic =
        figuresByTopic.values().stream().mapToInt(TextTable::widthOfAll).max().orElse(0);
    // Names give way to keep each topic in one panel, unless that would leave too little of them.
    int forNames =
        room - widestTopic >= READABLE_KEY * keyCount()
            ? room - widestTopic
            : Math.min(room - widestFigure, Math.max(room - widthOfAll(first), room * 2 / 5));
    List<Strip> keys =
        fit(
            names.stream().filter(strip -> strip.column().role() == Column.Role.KEY).toList(),
            forNames);
    List<Strip> panel = new ArrayList<>(width(names) + widthOfAll(first) <= room ? names : keys);
    boolean hasFigures = false;
    for (List<List<Strip>> topic : figuresByTopic.values()) {
      for (int i = 0; i < topic.size(); i++) {
        List<Strip> figure = topic.get(i);
        if (hasFigures && width(panel) + (i == 0 ? widthOfAll(topic) : width(figure)) > room) {
          print(panel);
          lines.add("");
          panel = new ArrayList<>(keys);
        }
        panel.addAll(figure);
        hasFigures = true;
      }
    }
    print(panel);
  }

  private long keyCount() {
    return names.stream().filter(strip -> strip.column().role() == Column.Role.KEY).count();
  }

  /** Abridges the widest names until all fit, or none can lose more. */
  private static List<Strip> fit(List<Strip> strips, int room) {
    int[] widths = strips.stream().mapToInt(Strip::width).toArray();
    int cap = WIDEST_NAME;
    while (cap > NARROWEST_NAME && cappedWidth(widths, cap) > room) {
      cap--;
    }
    int chosen = cap;
    return strips.stream().map(strip -> strip.cutTo(chosen)).toList();
  }

  private static int cappedWidth(int[] widths, int cap) {
    return Arrays.stream(widths).map(width -> Math.min(width, cap) + GAP.length()).sum();
  }

  private static int width(List<Strip> strips) {
    return strips.stream().mapToInt(strip -> strip.width() + GAP.length()).sum();
  }

  private static int widthOfAll(List<List<Strip>> figures) {
    return figures.stream().mapToInt(TextTable::width).sum();
  }

  /** The tail goes with the first panel: beside it if there is room, else under each row. */
  private void print(List<Strip> panel) {
    int[] widths = panel.stream().mapToInt(Strip::width).toArray();
    int indent = width(panel);
    Strip last = tail;
    tail = null;
    boolean beside =
        last != null && terminal.width() - indent >= Math.min(NARROWEST_TAIL, last.width());
    String heading =
        line(panel, widths, Strip::heading) + (beside && last != null ? last.heading() : "");
    lines.add(terminal.bold(heading.stripTrailing()));
    for (int row = 0; row < rows; row++) {
      int index = row;
      String start = line(panel, widths, strip -> strip.texts().get(index));
      List<String> rest =
          last == null ? List.of() : tailLines(last, row, beside ? indent : 2 * GAP.length());
      lines.add((start + (beside && !rest.isEmpty() ? rest.get(0) : "")).stripTrailing());
      for (String more : rest.subList(beside && !rest.isEmpty() ? 1 : 0, rest.size())) {
        lines.add(" ".repeat(beside ? indent : 2 * GAP.length()) + more);
      }
    }
  }

  private List<String> tailLines(Strip strip, int row, int indent) {
    String text = strip.texts().get(row);
    int width = Math.min(terminal.width() - indent, WIDEST_PROSE);
    if (text.isEmpty()) {
      return List.of();
    }
    return strip.column().role() == Column.Role.PROSE
        ? Printable.wrap(text, width)
        : List.of(Printable.clip(text, width));
  }

  static String line(List<Strip> panel, int[] widths, Function<Strip, String> textOf) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String text = textOf.apply(panel.get(i));
      String padding = " ".repeat(widths[i] - Printable.width(text));
      line.append(panel.get(i).rightAligned() ? padding + text : text + padding).append(GAP);
    }
    return line.toString();
  }
}
