package jcollect.analysis.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.Names;
import jcollect.events.catalog.Availability;
import jcollect.events.catalog.Availability.Kind;
import jcollect.events.profile.Diagnostic;

/** The report of {@code -list-events}: events, sets and metrics, and which of them can be had. */
public final class EventListing {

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

  private static List<Table> tables(List<Availability> items) {
    List<Table> tables = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      List<Availability> own = items.stream().filter(item -> item.kind() == kind).toList();
      List<String> reasons =
          own.stream()
              .map(Availability::reason)
              .filter(reason -> kind == Kind.EVENT && !reason.isEmpty())
              .distinct()
              .toList();
      Function<String, String> mark = reason -> "(" + (reasons.indexOf(reason) + 1) + ")";
      if (!own.isEmpty()) {
        tables.add(
            new TableBuilder<Availability>(true)
                .key(kind.word(), Availability::name)
                .key(
                    "status",
                    item ->
                        item.status().word()
                            + (reasons.contains(item.reason())
                                ? " " + mark.apply(item.reason())
                                : ""))
                .add("meaning", Column.Role.PROSE, item -> Cell.of(prose(item)))
                .build(
                    kind.name().charAt(0) + kind.word().substring(1) + "s",
                    own,
                    reasons.stream()
                        .map(reason -> mark.apply(reason) + " Not counted: " + reason + ".")
                        .toList()));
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
    return new TableBuilder<Availability>(false)
        .key("kind", item -> item.kind().word())
        .key("name", Availability::name)
        .detail("status", item -> item.status().word())
        .detail("reason", Availability::reason)
        .detail("definition", Availability::definition)
        .detail("about", Availability::about)
        .detail("caveat", Availability::caveat)
        .detail("aliases", EventListing::aliases)
        .detail("source", Availability::source)
        .detail("precision", Availability::precision)
        .build("", items, 0);
  }
}
