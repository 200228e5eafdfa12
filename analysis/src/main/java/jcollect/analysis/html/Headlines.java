package jcollect.analysis.html;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Markup;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TopDownSummary;
import jcollect.events.profile.Basis;

/** The summary's large figures, time first, and the words that its tables have for a figure. */
final class Headlines {
  private static final int EVENTS = 4;

  private final ProfileReport report;
  private final Dataset data;
  private final Markup html;

  Headlines(ProfileReport report, Markup html) {
    this.report = report;
    this.html = html;
    data = report.data();
  }

  /** The featured figures: the lead, those of its topic, and then the others. */
  private List<Figure> featured() {
    String topic = report.lead().column().topic();
    return Stream.concat(
            Stream.of(report.lead()),
            report.figures().stream()
                .filter(Figure::featured)
                .sorted(Comparator.comparing(figure -> !figure.column().topic().equals(topic))))
        .distinct()
        .toList();
  }

  String basis(Figure figure) {
    return Arrays.stream(figure.measures())
        .mapToObj(
            i ->
                data.measures().get(i).basisLabel()
                    + (data.coverage(i).share() < 1 ? " in part, and scaled up" : ""))
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /** Whether it is simulated, and the figure that heads its table is not. */
  boolean isSimulatedBeside(Figure figure, Figure head) {
    return isSimulated(figure) && !isSimulated(head);
  }

  private boolean isSimulated(Figure figure) {
    return Arrays.stream(figure.measures())
        .anyMatch(i -> data.measures().get(i).basis() == Basis.SIMULATED);
  }

  static String text(Figure figure, Counts counts) {
    double value = figure.value(counts);
    return Double.isNaN(value) ? "unknown" : figure.format(value);
  }

  /** Of an event that is estimated from windows. */
  private static Optional<String> interval(Figure figure, Counts counts) {
    return figure.cell(counts) instanceof Cell.Amount amount && amount.low() < amount.high()
        ? Optional.of(figure.format(amount.low()) + " to " + figure.format(amount.high()))
        : Optional.empty();
  }

  /** With its interval, if it has one. */
  static String range(Figure figure, Counts counts) {
    return figure.cell(counts) instanceof Cell.Range range
        ? Numbers.range(range.value(), range.low(), range.high(), figure.column().unit())
        : text(figure, counts) + interval(figure, counts).map(ends -> " (" + ends + ")").orElse("");
  }

  /** The first metric of an event's topic, which is its rate. */
  Optional<Figure> rateOf(Figure event) {
    return featured().stream()
        .filter(
            figure ->
                figure instanceof Figure.OfMetric metric
                    && figure.column().topic().equals(event.column().topic())
                    && Arrays.stream(metric.bound().measures())
                        .anyMatch(i -> report.figures().get(i).equals(event)))
        .findFirst();
  }

  /** One event of each topic, so that every level of cache has its misses and their rate. */
  private List<Figure> events(Optional<Figure> time) {
    Figure asked = report.askedEvent();
    Map<String, Figure> byTopic = new LinkedHashMap<>();
    for (Figure figure : Stream.concat(Stream.of(asked), report.figures().stream()).toList()) {
      if (figure instanceof Figure.OfEvent
          && (figure.featured() || figure.equals(asked))
          && !time.equals(Optional.of(figure))) {
        String topic = rateOf(figure).isEmpty() ? figure.column().name() : figure.column().topic();
        byTopic.merge(
            topic,
            figure,
            (kept, other) ->
                isMisses(other) && !isMisses(kept) && !kept.equals(asked) ? other : kept);
      }
    }
    return byTopic.values().stream()
        .filter(figure -> !FigureData.isExposed(figure) || figure.equals(asked))
        .limit(time.isPresent() ? EVENTS - 1 : EVENTS)
        .toList();
  }

  private static boolean isMisses(Figure figure) {
    return figure.column().name().toUpperCase(Locale.ROOT).contains("MISSES");
  }

  void tiles() {
    html.open("div", "class", "tiles");
    Optional<Figure> time =
        report
            .usualLead()
            .time()
            .or(() -> report.figure("CPU_TIME").filter(clock -> clock.value(data.total()) > 0));
    time.ifPresent(this::tile);
    data.profile()
        .nativeEnding()
        .filter(ending -> ending.wallNanos() > 0)
        .ifPresent(
            ending ->
                tile(
                    "Wall time",
                    Numbers.seconds(ending.wallNanos() / 1e9),
                    List.of("the whole command"),
                    data.runs().nativeCount() > 1
                        ? "measured, mean of " + data.runs().nativeCount()
                        : "measured"));
    events(time).forEach(this::tile);
    if (data.selection().ranks().cardinality() > 1) {
      tile("Ranks", Numbers.whole(data.selection().ranks().cardinality()), List.of(), "");
    } else if (data.profile().knowsThreads() && data.selection().threadCount() > 1) {
      tile(
          "Threads",
          Numbers.whole(data.selection().threadCount()),
          List.of("in " + Numbers.of(data.selection().processCount(), "process")),
          "");
    }
    html.close("div");
  }

  private void tile(Figure event) {
    Counts total = data.total();
    tile(
        event.column().name(),
        text(event, total),
        Stream.of(
                interval(event, total).map(ends -> "95%: " + ends),
                FigureData.exposedOf(report, event)
                    .map(exposed -> text(exposed, total) + " of them exposed"),
                rateOf(event).map(rate -> rate.column().name() + " " + range(rate, total)))
            .flatMap(Optional::stream)
            .toList(),
        basis(event));
  }

  private void tile(String name, String value, List<String> details, String basis) {
    html.open("div", "class", "tile")
        .text("span", name)
        .text("strong", value, "style", "--digits:" + value.length());
    details.forEach(detail -> html.text("span", detail, "class", "detail"));
    html.text("small", basis).close("div");
  }

  /** A bar for each kind of core. Shares that were counted by turns need not add up to 100%. */
  void topDown() {
    TopDownSummary.slots(data, report.figures())
        .forEach(
            (heading, shares) -> {
              html.card(heading + ": the pipeline's slots");
              html.open("div", "class", "stacked whole slots", "aria-hidden", "true");
              shares.forEach(
                  (share, value) ->
                      html.text(
                          "i",
                          "",
                          "class",
                          share.name(),
                          "style",
                          "width:" + (float) (100 * Math.max(0, value)) + "%"));
              html.close("div").open("p", "class", "legends slots");
              shares.forEach(
                  (share, value) ->
                      html.open("span", "class", "legend", "title", share.about())
                          .text("i", "", "class", share.name())
                          .text("span", share.name() + " " + Numbers.value(value, "%"))
                          .close("span"));
              html.close("p", "section");
            });
  }
}
