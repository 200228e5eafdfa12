package jcollect.analysis.html;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Markup;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;

/** A profile's first view. It is plain HTML, so it shows where scripts are disabled too. */
final class Summary {
  private static final int ROUTINES = 10;
  private static final double LEAST_OF_THE_HEAVIEST = 0.002;

  private final ProfileReport report;
  private final Dataset data;
  private final Referents referents;
  private final Markup html = new Markup();
  private final Headlines headlines;

  Summary(ProfileReport report, Referents referents) {
    this.report = report;
    this.referents = referents;
    data = report.data();
    headlines = new Headlines(report, html);
  }

  /** Takes the tables that stand at its head, by the sections that have the rest of them. */
  String write(
      Report around,
      Map<String, Table> leading,
      List<Finding> findings,
      Map<String, String> missing,
      List<String> thinned,
      List<String> sources) {
    html.warnings(around.caveats().stream().filter(Summary::isWarning).toList());
    headlines.tiles();
    leading.forEach(this::lead);
    headlines.topDown();
    html.open("div", "class", "columns").open("div");
    findings(findings);
    boolean totals = data.profile().hasOnlyTotals();
    if (totals) {
      measures();
    } else {
      routines();
    }
    html.caveats(
        "Before you trust it",
        around.caveats().stream().filter(caveat -> !isWarning(caveat)).toList());
    html.close("div").open("div").open("div", "class", "spot").close("div");
    html.facts("The run", around.facts());
    if (!totals) {
      measures();
    }
    html.facts("Not in this profile", missing);
    html.names("Source text in this page", sources);
    html.caveats("Thinned for this page", thinned.stream().map(Diagnostic::note).toList());
    return html.close("div", "div").toString();
  }

  static boolean isWarning(Diagnostic caveat) {
    return caveat.level() == Diagnostic.Level.WARNING;
  }

  /** A link has no address until the script gives it one, from its view and what it names. */
  private Markup link(String view, Map<String, Object> thing) {
    List<String> attributes = new ArrayList<>(List.of("data-view", view));
    thing.forEach(
        (field, value) -> Collections.addAll(attributes, "data-" + field, value.toString()));
    return html.open("a", attributes.toArray(String[]::new));
  }

  /** A row's names lead to its code, and its words to its row in the section. */
  private void lead(String section, Table table) {
    html.card(table.title())
        .open("div", "class", "wide")
        .open("table", "class", "plain leading")
        .open("tr");
    table.columns().forEach(column -> html.text("th", column.name(), "class", classOf(column)));
    html.close("tr");
    for (int row = 0; row < table.rows().size(); row++) {
      Map<String, Object> thing = referents.of(table.referents().get(row));
      html.open("tr");
      for (int i = 0; i < table.columns().size(); i++) {
        Column column = table.columns().get(i);
        Cell cell = table.rows().get(row).get(i);
        String text =
            cell instanceof Cell.Amount amount
                ? Numbers.seconds(amount.value())
                : cell instanceof Cell.Text words ? Printable.brief(words.text()) : "";
        html.open("td", "class", classOf(column));
        if (column.role() == Column.Role.FIGURE || thing.isEmpty() || text.isEmpty()) {
          html.text("span", text);
        } else {
          link(column.role() == Column.Role.KEY ? "" : section, thing)
              .text("span", text)
              .close("a");
        }
        html.close("td");
      }
      html.close("tr");
    }
    html.close("table", "div");
    table.footnotes().forEach(note -> html.text("p", note, "class", "note"));
    html.close("section");
  }

  private static String classOf(Column column) {
    return column.role() == Column.Role.FIGURE ? "number" : "";
  }

  private void findings(List<Finding> findings) {
    if (!findings.isEmpty()) {
      html.card("Findings").open("ol", "class", "findings");
      for (Finding finding : findings) {
        html.open("li");
        link(finding.target()).text("b", finding.topic()).prose(finding.text()).close("a", "li");
      }
      html.close("ol", "section");
    }
  }

  private Markup link(Finding.Target target) {
    if (target instanceof Finding.InRoutine at) {
      return link("routines", referents.of(at.frame().at("", 0), at.module()));
    } else if (target instanceof Finding.AtLine at) {
      return link("source", referents.of(at.frame(), at.module()));
    } else if (target instanceof Finding.InTable in) {
      return link(in.id(), Map.of("table", in.title()));
    }
    return link(((Finding.InSection) target).id(), Map.of());
  }

  /**
   * Beside time, what the recording was made for; beside misses, the exposed ones and their rate.
   */
  private List<Figure> beside(Figure event) {
    Figure asked = report.askedEvent();
    return Stream.of(
            Optional.of(asked), FigureData.exposedOf(report, asked), headlines.rateOf(asked))
        .flatMap(Optional::stream)
        .filter(figure -> !figure.equals(event))
        .toList();
  }

  private void routines() {
    Figure.OfEvent event = report.leadingEvent();
    double total = event.value(data.total());
    List<Row> rows =
        report.rows(List.of(Key.ROUTINE)).stream()
            .filter(row -> event.value(row.counts()) > 0)
            .sorted(Comparator.comparingDouble(row -> -event.value(row.counts())))
            .limit(ROUTINES)
            .toList();
    double least = rows.isEmpty() ? 0 : LEAST_OF_THE_HEAVIEST * event.value(rows.get(0).counts());
    rows = rows.stream().filter(row -> event.value(row.counts()) >= least).toList();
    html.card("Top routines (" + headlines.basis(event) + ")");
    if (rows.isEmpty()) {
      html.text("p", "There are no samples.").close("section");
      return;
    }
    List<Figure> others = beside(event);
    html.open("div", "class", "wide")
        .open("table", "class", "plain top")
        .open("tr")
        .text("th", "routine");
    heading(event.column().name()).text("th", "share");
    others.forEach(
        other ->
            heading(
                other.column().name()
                    + (headlines.isSimulatedBeside(other, event) ? " (sim.)" : "")));
    html.close("tr");
    for (Row row : rows) {
      double share = event.value(row.counts()) / total;
      html.open("tr").open("td");
      link("", referents.routineOf(row))
          .text("span", Printable.brief(row.frame().routine()))
          .close("a");
      html.close("td")
          .text("td", Headlines.text(event, row.counts()), "class", "number")
          .open("td");
      html.open("span", "class", "meter").text("span", Numbers.percent(share));
      html.text(
              "i",
              "",
              "style",
              "--part:" + (float) (share * total / event.value(rows.get(0).counts())))
          .close("span", "td");
      for (Figure other : others) {
        String text = Headlines.text(other, row.counts());
        html.open("td", "class", "number").text("span", text);
        html.text(
                "small",
                Headlines.range(other, row.counts()).substring(text.length()),
                "class",
                "faint")
            .close("td");
      }
      html.close("tr");
    }
    html.close("table", "div", "section");
  }

  /** A long name may be broken after an underscore. */
  private Markup heading(String name) {
    html.open("th", "class", "number");
    Stream.of(name.split("(?<=_)")).forEach(piece -> html.text("span", piece).open("wbr"));
    return html.close("th");
  }

  private void measures() {
    html.card("What was measured").open("table", "class", "plain").open("tr").text("th", "event");
    html.text("th", "total", "class", "number").text("th", "basis").close("tr");
    for (Figure figure : report.figures()) {
      if (figure instanceof Figure.OfEvent event && event.featured()) {
        Measure measure = event.measure();
        long samples = data.total().samples(event.index());
        double share = data.coverage(event.index()).share();
        html.open("tr", "title", measure.about()).text("td", measure.name());
        html.text("td", Headlines.range(figure, data.total()), "class", "number");
        html.text(
            "td",
            measure.basisLabel()
                + (measure.isExact() || measure.isEstimated()
                    ? ""
                    : ", " + Numbers.of(samples, "sample"))
                + (share < 1 ? ", " + Numbers.percent(share) + " of the time" : ""));
        html.close("tr");
      }
    }
    html.close("table");
    List<Figure> others =
        report.figures().stream()
            .filter(figure -> figure instanceof Figure.OfMetric || !figure.featured())
            .toList();
    if (!others.isEmpty()) {
      html.open(
          "details",
          data.profile().hasOnlyTotals()
              ? new String[] {"open", "", "class", "usually-open"}
              : new String[0]);
      html.text("summary", Numbers.of(others.size(), "more figure"))
          .open("table", "class", "plain");
      for (Figure other : others) {
        html.open("tr")
            .text("td", other.column().name())
            .text("td", Headlines.range(other, data.total()), "class", "number")
            .text("td", headlines.basis(other))
            .close("tr");
      }
      html.close("table", "details");
    }
    html.close("section");
  }
}
