package jcollect.analysis.bounds;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.MissCosts;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Positions;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Roofs;
import jcollect.events.profile.Speeds;

/** Hot code's arithmetic against its traffic at every level, for one profile or for two. */
public final class Roofline {
  private static final double LEAST_SHARE = 0.02;
  private static final int ROWS = 6;

  private final List<Profiled> sides = new ArrayList<>();
  private final List<Point> points = new ArrayList<>();
  private final List<List<Point>> moves = new ArrayList<>();
  private final List<Diagnostic> caveats = new ArrayList<>();

  private record Profiled(String name, ProfileReport report, Meter meter) {}

  /** One row of one profile, at one of {@link Speeds#LEVELS}. Rates are of one thread. */
  record Point(int side, Row row, Frame frame, Load load, int level) {
    double intensity() {
      return load.flops() / load.bytes(level);
    }

    double performance() {
      return load.flops() / load.firmTime();
    }

    double bytesPerSecond() {
      return load.bytes(level) / load.firmTime();
    }

    /** The most that this intensity allows, with its own mix of reads and writes. */
    double roof() {
      return Math.min(load.peak(), load.flops() / load.linkTime(level));
    }

    /** Code without arithmetic has one too. */
    double shareOfRoof() {
      return Math.max(MissCosts.orNone(load.flops() / load.peak()), load.linkTime(level))
          / load.firmTime();
    }

    boolean canBeDrawn() {
      return intensity() > 0 && performance() > 0 && Double.isFinite(intensity() * performance());
    }

    String name() {
      return frame.routine() + (frame.line() > 0 ? ", " + Positions.of(frame) : "");
    }
  }

  /** Takes one or two profiles by their names, the earlier first. */
  public Roofline(List<String> names, List<ProfileReport> reports, Key key) {
    List<Meter> meters = reports.stream().map(Meter::new).toList();
    List<List<Meter.Loaded>> rows = new ArrayList<>();
    for (int side = 0; side < meters.size(); side++) {
      Meter meter = meters.get(side);
      sides.add(new Profiled(names.get(side), reports.get(side), meter));
      rows.add(meter.rows(key, LEAST_SHARE, reports.get(side).view().top().orElse(ROWS)));
      for (Meter.Loaded each : rows.get(side)) {
        points.addAll(pointsOf(side, each, key));
      }
      check(names.get(side), meter, rows.get(side));
    }
    if (meters.size() == 2) {
      for (List<Meter.Loaded> pair : Pairs.of(reports, rows, key)) {
        moves.add(
            Stream.of(0, 1)
                .map(side -> nearest(pointsOf(side, pair.get(side), key)))
                .flatMap(Optional::stream)
                .toList());
      }
      moves.removeIf(move -> move.size() < 2);
      if (!meters.get(0).costs().roofs().equals(meters.get(1).costs().roofs())) {
        caveats.add(
            Diagnostic.warning(
                "The profiles have different roofs. Each row is set against its own; those of "
                    + names.get(1)
                    + " are shown."));
      }
    }
  }

  private static List<Point> pointsOf(int side, Meter.Loaded each, Key key) {
    Frame own = each.row().frame();
    Frame frame = key == Key.LOOP ? own : Frame.named(own.routine(), own.fullName());
    return IntStream.rangeClosed(0, MissCosts.MEMORY)
        .mapToObj(level -> new Point(side, each.row(), frame, each.load(), level))
        .filter(point -> point.load.bytes(point.level) > 0)
        .toList();
  }

  /** The point that stands for a row: the one nearest to its roof. */
  static Optional<Point> nearest(List<Point> ofOneRow) {
    return ofOneRow.stream()
        .filter(Point::canBeDrawn)
        .max(Comparator.comparingDouble(point -> point.load.linkTime(point.level)));
  }

  private void check(String name, Meter meter, List<Meter.Loaded> rows) {
    if (meter.costs().roofs().isEmpty()) {
      throw new UserError(
          "cannot draw the roofs of " + name,
          "it does not say how fast its machine is",
          "record with jcollect -dcache");
    }
    if (rows.stream()
        .noneMatch(each -> Double.isFinite(each.load().flops() + each.load().time()))) {
      caveats.add(
          Diagnostic.warning(
              name
                  + " lacks operations or time, which a roofline needs. Record with jcollect"
                  + " -dcache -engine windows; or with counters, -flops."));
    }
    meter.caveats().stream().filter(caveat -> !caveats.contains(caveat)).forEach(caveats::add);
  }

  private Roofs roofs() {
    return last().meter.costs().roofs().orElseThrow();
  }

  private Profiled last() {
    return sides.get(sides.size() - 1);
  }

  public String svg() {
    return new RooflineDrawing(roofs(), points, moves, captions()).write();
  }

  private List<String> captions() {
    return sides.stream()
        .map(
            side ->
                side.name
                    + " (time: "
                    + side.meter.timeBasis()
                    + "; counts: "
                    + RunFacts.basis(side.report.data())
                    + ")")
        .toList();
  }

  /**
   * The most that a level moves, in GB/s. L1D reads and writes at once, and an update moves a byte
   * twice.
   */
  static double bandwidth(Roofs roofs, int level) {
    Speeds.Level own = roofs.speeds().levels().get(level);
    return level == 0 ? own.read() + own.update() : Math.max(own.read(), 2 * own.update());
  }

  static String legend(Roofs roofs) {
    return "A loop has a dot for its traffic at each level. Roofs are "
        + (roofs.measuredMillis() == 0
            ? "typical of " + roofs.processor()
            : roofs.isDoubtful() ? "doubtful: the machine was busy" : "measured")
        + ".";
  }

  /** Whether a profile has roofs, and code with a time to set against them. */
  public static boolean isPossible(ProfileReport report) {
    return report.data().profile().run().roofs().isPresent()
        && report.usualLead().time().isPresent();
  }

  /**
   * Maps, lists, text and numbers for the page, unless no point can be drawn. Takes what gives the
   * place of a side's row.
   */
  public Optional<Map<String, Object>> forDrawing(BiFunction<Integer, Row, Object> placeOf) {
    List<Point> drawn = points.stream().filter(Point::canBeDrawn).toList();
    boolean hasSingles = drawn.stream().anyMatch(point -> point.load.mix().isSingle());
    List<Map<String, Object>> dots =
        drawn.stream()
            .map(
                point ->
                    object(
                        "name", point.name(),
                        "place", placeOf.apply(point.side, point.row),
                        "level", point.level,
                        "time", point.load.time(),
                        "intensity", point.intensity(),
                        "performance", point.performance(),
                        "share", point.shareOfRoof(),
                        "leads",
                            nearest(
                                    drawn.stream()
                                        .filter(other -> other.load.equals(point.load))
                                        .toList())
                                .equals(Optional.of(point))))
            .toList();
    return drawn.isEmpty()
        ? Optional.empty()
        : Optional.of(
            object(
                "levels",
                    IntStream.rangeClosed(0, MissCosts.MEMORY)
                        .mapToObj(
                            level ->
                                object(
                                    "name",
                                    Speeds.LEVELS.get(level),
                                    "bandwidth",
                                    1e9 * bandwidth(roofs(), level)))
                        .toList(),
                "peak", 1e9 * roofs().gigaflops(),
                "hasSingles", hasSingles,
                "points", dots,
                "moves",
                    moves.stream().map(move -> move.stream().map(drawn::indexOf).toList()).toList(),
                "captions", captions(),
                "legend", legend(roofs()),
                "warnings",
                    caveats.stream()
                        .filter(caveat -> caveat.level() != Diagnostic.Level.NOTE)
                        .map(Diagnostic::text)
                        .toList()));
  }

  public Report full() {
    return last()
        .report
        .briefly(() -> List.of(roofTable(), forPeople()), this::forPrograms, caveats);
  }

  private Table roofTable() {
    List<Speeds.Level> levels = roofs().speeds().levels();
    return new TableBuilder<Integer>(true)
        .key("level", Speeds.LEVELS::get)
        .figure("read", level -> rate(1e9 * levels.get(level).read(), "B/s"))
        .figure("read and write", level -> rate(2e9 * levels.get(level).update(), "B/s"))
        .figure("all cores read", level -> rate(1e9 * levels.get(level).allCoresRead(), "B/s"))
        .build(
            "Roofs of one core",
            IntStream.range(0, levels.size()).boxed().toList(),
            0,
            "Its peak is "
                + Numbers.flops(1e9 * roofs().gigaflops())
                + " in double precision, and twice that in single.");
  }

  private static Cell rate(double value, String unit) {
    return Double.isFinite(value) ? Cell.of(Numbers.value(value, unit), value) : Cell.MISSING;
  }

  private Table forPeople() {
    TableBuilder<Point> table = new TableBuilder<>(true);
    if (sides.size() > 1) {
      table.key("profile", point -> sides.get(point.side).name);
    }
    return table
        .key("code", Point::name)
        .key("level", point -> Speeds.LEVELS.get(point.level))
        .figure("flop/B", point -> rate(point.intensity(), ""))
        .figure("flop/s", point -> rate(point.performance(), ""))
        .figure("B/s", point -> rate(point.bytesPerSecond(), ""))
        .share("of its roof", Point::shareOfRoof)
        .build(
            "Hot code, for each thread (time: "
                + last().meter.timeBasis()
                + "; counts: "
                + RunFacts.basis(last().report.data())
                + ")",
            points,
            0,
            "Bytes are those that come from a level and go back to it. -o FILE.svg draws this.");
  }

  private Table forPrograms() {
    return new TableBuilder<Point>(false)
        .key("profile", point -> sides.get(point.side).name)
        .place(Point::frame)
        .key("level", point -> Speeds.LEVELS.get(point.level))
        .seconds("time", point -> point.load.time())
        .detail("time_basis", point -> sides.get(point.side).meter.timeBasis())
        .count("flops", point -> Math.rint(point.load.flops()))
        .count("bytes", point -> Math.rint(point.load.bytes(point.level)))
        .real("intensity", Point::intensity)
        .real("performance", Point::performance)
        .real("bandwidth", Point::bytesPerSecond)
        .real(
            "roof_bandwidth",
            point -> point.load.bytes(point.level) / point.load.linkTime(point.level))
        .real("peak", point -> point.load.peak())
        .real("roof", Point::roof)
        .real("roof_share", Point::shareOfRoof)
        .detail("basis", point -> RunFacts.basis(sides.get(point.side).report.data()))
        .build("", points, 0);
  }
}
