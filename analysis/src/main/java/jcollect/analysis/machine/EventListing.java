package jcollect.analysis.machine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.base.Names;
import jcollect.events.catalog.Availability;
import jcollect.events.catalog.Availability.Kind;
import jcollect.events.profile.Diagnostic;

/** The report of {@code -list-events}: events, sets and metrics, and which of them can be had. */
public final class EventListing {
  private static final List<String> FIELDS =
      List.of(
          "kind",
          "name",
          "status",
          "reason",
          "definition",
          "about",
          "caveat",
          "aliases",
          "source",
          "precision");

  private EventListing() {}

  /** Keeps to the items that mention a word, unless that is empty. */
  public static Report of(Map<String, String> facts, List<Availability> items, String sought) {
    String word = Names.key(sought);
    List<Availability> shown =
        items.stream()
            .filter(
                item ->
                    Stream.of(item.name(), aliases(item), item.about(), item.definition())
                        .anyMatch(text -> Names.key(text).contains(word)))
            .toList();
    List<Diagnostic> caveats =
        new ArrayList<>(
            List.of(
                Diagnostic.note(
                    "The catalogue's codes come from published tables. Run jcollect -check-events"
                        + " to see whether they hold here.")));
    if (shown.isEmpty()) {
      caveats.add(
          0,
          Diagnostic.warning(
              "Nothing matches; "
                  + Names.suggest(
                      word, items.stream().map(Availability::name).toList(), "leave the word out")
                  + "."));
    }
    return new Report(
        facts, () -> tables(shown), caveats, Map.of("machine", facts), () -> data(shown));
  }

  private static String aliases(Availability item) {
    return String.join(", ", item.aliases());
  }

  /** In the order of {@link #FIELDS}. */
  private static List<String> fields(Availability item) {
    return List.of(
        item.kind().word(),
        item.name(),
        item.status().word(),
        item.reason(),
        item.definition(),
        item.about(),
        item.caveat(),
        aliases(item),
        item.source(),
        item.precision());
  }

  private static List<Table> tables(List<Availability> items) {
    List<Table> tables = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      List<Availability> own = items.stream().filter(item -> item.kind() == kind).toList();
      Map<String, Integer> footnotes = new LinkedHashMap<>();
      List<List<Cell>> rows = new ArrayList<>();
      for (Availability item : own) {
        boolean numbered = kind == Kind.EVENT && !item.reason().isEmpty();
        String mark =
            numbered
                ? " ("
                    + footnotes.computeIfAbsent(item.reason(), reason -> footnotes.size() + 1)
                    + ")"
                : "";
        rows.add(
            List.of(
                Cell.of(item.name()), Cell.of(item.status().word() + mark), Cell.of(prose(item))));
      }
      List<Column> columns =
          List.of(
              Column.of(kind.word(), Column.Role.KEY),
              Column.of("status", Column.Role.KEY),
              Column.of("meaning", Column.Role.PROSE));
      List<String> notes =
          footnotes.entrySet().stream()
              .map(note -> "(" + note.getValue() + ") Not counted: " + note.getKey() + ".")
              .toList();
      if (!rows.isEmpty()) {
        tables.add(
            new Table(
                kind.name().charAt(0) + kind.word().substring(1) + "s", columns, rows, notes));
      }
    }
    return tables;
  }

  private static String prose(Availability item) {
    String text =
        switch (item.kind()) {
          case EVENT ->
              item.about()
                  + " "
                  + item.caveat()
                  + (item.definition().isEmpty()
                      ? ""
                      : " ["
                          + item.definition()
                          + (item.precision().isEmpty() ? "" : "; " + item.precision())
                          + "]")
                  + (item.aliases().isEmpty() ? "" : " Also: " + aliases(item));
          case SET ->
              item.about()
                  + (item.about().isEmpty() || item.definition().isEmpty() ? "" : ": ")
                  + item.definition();
          case METRIC -> item.about() + " = " + item.definition();
          case CONSTANT -> item.about();
        };
    return text.strip().replaceAll(" +", " ");
  }

  private static Table data(List<Availability> items) {
    return new Table(
        "",
        FIELDS.stream().map(name -> Column.of(name, Column.Role.KEY)).toList(),
        items.stream().map(item -> fields(item).stream().map(Cell::of).toList()).toList(),
        List.of());
  }
}
