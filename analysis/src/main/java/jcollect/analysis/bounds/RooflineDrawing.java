package jcollect.analysis.bounds;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import jcollect.analysis.query.MissCosts;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Markup;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Printable;
import jcollect.events.profile.Roofs;
import jcollect.events.profile.Speeds;

/** A roofline as an SVG file, on logarithmic axes. */
final class RooflineDrawing {
  private static final int WIDTH = 880;
  private static final int HEIGHT = 580;
  private static final int LEFT = 70;
  private static final int RIGHT = WIDTH - 20;
  private static final int TOP = 40;
  private static final int BOTTOM = HEIGHT - 100;
  private static final int LINE_HEIGHT = 15;
  private static final int LONGEST_NAME = 40;

  /** By level. They stay apart for the colour-blind. */
  private static final List<String> COLOURS = List.of("#009e73", "#0072b2", "#e69f00", "#d55e00");

  private final Markup svg = new Markup();
  private final Roofs roofs;
  private final List<Roofline.Point> points;
  private final List<List<Roofline.Point>> moves;
  private final List<String> profiles;

  /** Powers of ten: flop/B, and Gflop/s. */
  private final int[] across;

  private final int[] up;
  private final double peak;

  /** Takes the pairs of points that an arrow joins, and a line on each profile. */
  RooflineDrawing(
      Roofs roofs,
      List<Roofline.Point> points,
      List<List<Roofline.Point>> moves,
      List<String> profiles) {
    this.roofs = roofs;
    this.points = points.stream().filter(Roofline.Point::canBeDrawn).toList();
    this.moves = moves;
    this.profiles = profiles;
    peak =
        roofs.gigaflops()
            * (this.points.stream().anyMatch(point -> point.load().mix().isSingle()) ? 2 : 1);
    double ridge = peak / bandwidth(MissCosts.MEMORY);
    across =
        decades(
            DoubleStream.concat(
                this.points.stream().mapToDouble(point -> Math.min(point.intensity(), 100 * ridge)),
                DoubleStream.of(ridge / 100, 2 * ridge)));
    up =
        decades(
            DoubleStream.concat(
                this.points.stream().mapToDouble(point -> point.performance() / 1e9),
                DoubleStream.of(peak / 100, 1.5 * peak)));
  }

  private static int[] decades(DoubleStream values) {
    DoubleSummaryStatistics range = values.map(Math::log10).summaryStatistics();
    return new int[] {(int) Math.floor(range.getMin()), (int) Math.ceil(range.getMax())};
  }

  private double bandwidth(int level) {
    return Roofline.bandwidth(roofs, level);
  }

  private double x(double intensity) {
    return Math.min(
        RIGHT,
        LEFT + (RIGHT - LEFT) * (Math.log10(intensity) - across[0]) / (across[1] - across[0]));
  }

  private double y(double gigaflops) {
    return BOTTOM - (BOTTOM - TOP) * (Math.log10(gigaflops) - up[0]) / (up[1] - up[0]);
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }

  private void line(double x1, double y1, double x2, double y2, String colour, String... more) {
    List<String> attributes =
        new ArrayList<>(
            List.of(
                "d",
                "M" + number(x1) + " " + number(y1) + "L" + number(x2) + " " + number(y2),
                "stroke",
                colour));
    Collections.addAll(attributes, more);
    svg.open("path", attributes.toArray(String[]::new)).close("path");
  }

  private void label(String text, double x, double y, String anchor, String colour) {
    svg.text("text", text, "x", number(x), "y", number(y), "text-anchor", anchor, "fill", colour);
  }

  String write() {
    svg.open(
        "svg",
        "xmlns",
        "http://www.w3.org/2000/svg",
        "viewBox",
        "0 0 " + WIDTH + " " + HEIGHT,
        "font-family",
        "sans-serif",
        "font-size",
        "12");
    svg.text("title", "Roofline - jprof")
        .open("rect", "width", "100%", "height", "100%", "fill", "white")
        .close("rect");
    svg.open(
            "marker",
            "id",
            "head",
            "markerWidth",
            "8",
            "markerHeight",
            "8",
            "refX",
            "11",
            "refY",
            "3",
            "orient",
            "auto")
        .open("path", "d", "M0 0L7 3L0 6z")
        .close("path", "marker");
    axes();
    roofs();
    for (List<Roofline.Point> move : moves) {
      line(
          x(move.get(0).intensity()),
          y(move.get(0).performance() / 1e9),
          x(move.get(1).intensity()),
          y(move.get(1).performance() / 1e9),
          "black",
          "marker-end",
          "url(#head)");
    }
    points();
    for (int side = 0; side < profiles.size(); side++) {
      String mark = profiles.size() == 1 ? "" : side == 0 ? "Hollow: " : "Filled: ";
      label(mark + profiles.get(side), LEFT, BOTTOM + 55 + LINE_HEIGHT * side, "start", "#444");
    }
    label(
        Roofline.legend(roofs), LEFT, BOTTOM + 55 + LINE_HEIGHT * profiles.size(), "start", "#444");
    return svg.close("svg") + "\n";
  }

  private void axes() {
    for (int power = across[0]; power <= across[1]; power++) {
      double x = x(Math.pow(10, power));
      line(x, TOP, x, BOTTOM, "#ddd");
      label(
          BigDecimal.ONE.movePointRight(power).toPlainString(),
          x,
          BOTTOM + LINE_HEIGHT,
          "middle",
          "black");
    }
    for (int power = up[0]; power <= up[1]; power++) {
      double y = y(Math.pow(10, power));
      line(LEFT, y, RIGHT, y, "#ddd");
      label(BigDecimal.ONE.movePointRight(power).toPlainString(), LEFT - 6, y + 4, "end", "black");
    }
    label("Operations for each byte", (LEFT + RIGHT) / 2.0, BOTTOM + 34, "middle", "black");
    label("Gflop/s of one thread", LEFT, TOP - 14, "middle", "black");
  }

  private void roofs() {
    for (int level = 0; level <= MissCosts.MEMORY; level++) {
      double from = Math.max(Math.pow(10, across[0]), Math.pow(10, up[0]) / bandwidth(level));
      line(
          x(from),
          y(from * bandwidth(level)),
          x(peak / bandwidth(level)),
          y(peak),
          COLOURS.get(level),
          "stroke-width",
          "2");
      label(
          Speeds.LEVELS.get(level) + " " + Numbers.value(1e9 * bandwidth(level), "B/s"),
          RIGHT - 8,
          BOTTOM - 8 - LINE_HEIGHT * (MissCosts.MEMORY - level),
          "end",
          COLOURS.get(level));
    }
    for (double top = roofs.gigaflops(); top <= peak; top *= 2) {
      line(x(top / bandwidth(0)), y(top), RIGHT, y(top), "black", "stroke-width", "2");
      label(
          Numbers.flops(1e9 * top) + (top > roofs.gigaflops() ? ", single" : ", double"),
          RIGHT - 8,
          y(top) - 5,
          "end",
          "black");
    }
  }

  /** Names move down until they cover no other. */
  private void points() {
    Map<List<Object>, List<Roofline.Point>> byRow = new LinkedHashMap<>();
    for (Roofline.Point point : Sorting.largestFirst(points, Roofline.Point::performance)) {
      byRow
          .computeIfAbsent(List.of(point.side(), point.frame()), unseen -> new ArrayList<>())
          .add(point);
      String colour = COLOURS.get(point.level());
      svg.open(
              "circle",
              "cx",
              number(x(point.intensity())),
              "cy",
              number(y(point.performance() / 1e9)),
              "r",
              "4.5",
              "stroke",
              colour,
              "stroke-width",
              "2",
              "fill",
              point.side() == profiles.size() - 1 ? colour : "white")
          .text(
              "title",
              point.name()
                  + ": "
                  + Numbers.percent(point.shareOfRoof())
                  + " of the roof of "
                  + Speeds.LEVELS.get(point.level()))
          .close("circle");
    }
    double lowest = 0;
    for (List<Roofline.Point> row : byRow.values()) {
      double x = row.stream().mapToDouble(point -> x(point.intensity())).max().orElseThrow();
      lowest = Math.max(lowest + LINE_HEIGHT, y(row.get(0).performance() / 1e9) + 4);
      boolean fits = x < RIGHT - 200;
      label(
          Printable.clip(row.get(0).name(), LONGEST_NAME),
          x + (fits ? 9 : -9),
          lowest,
          fits ? "start" : "end",
          "black");
    }
  }
}
