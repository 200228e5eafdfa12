package jcollect.analysis.listing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.PathSuffix;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SystemPaths;

/**
 * The code that a listing is about.
 *
 * @param name what the user would call it
 */
record Focus(String name, Predicate<Frame> frames, List<Diagnostic> notes) {
  /** With less than this of its event, a rate is no reason to look at a routine first. */
  private static final double LEAST_SHARE = 0.01;

  /** The routine or file that was named; else the routine with the hottest loop or line. */
  static Focus of(ProfileReport report, Margin margin, String file, boolean needsSource) {
    Dataset data = report.data();
    String routine = report.view().routine();
    Grouping grouping = new Grouping(data, report.view().inlining(), "");
    Predicate<Frame> inFile = file.isEmpty() ? frame -> true : inFile(file, data);
    if (!routine.isEmpty()) {
      return new Focus(routine, grouping.named(routine).and(inFile), List.of());
    }
    if (!file.isEmpty()) {
      return new Focus(file, inFile, List.of());
    }
    List<Row> spots = new ArrayList<>(report.rows(List.of(Key.LINE)));
    report.rows(List.of(Key.LOOP)).stream()
        .filter(row -> row.loop().isPresent())
        .forEach(spots::add);
    ToDoubleFunction<Row> rank =
        row -> {
          double value = report.lead().value(row.counts());
          boolean weighty =
              report.lead() instanceof Figure.OfEvent || margin.share(row.counts()) >= LEAST_SHARE;
          return weighty && !Double.isNaN(value) ? value : Double.NEGATIVE_INFINITY;
        };
    spots.sort(
        Comparator.comparingDouble(rank)
            .thenComparingDouble(row -> margin.heat(row.counts()))
            .reversed());
    if (spots.isEmpty()) {
      return new Focus("", frame -> false, List.of());
    }
    Row hottest = spots.get(0);
    Predicate<Row> own =
        row ->
            !SystemPaths.isSystem(row.module().path())
                && row.module().isFile()
                && !SystemPaths.isSystem(row.frame().file());
    Row chosen =
        spots.stream()
            .filter(
                row ->
                    !needsSource
                        || data.profile().sources().containsKey(row.frame().file())
                        || (own.test(row) && !row.frame().kind().isLabel()))
            .findFirst()
            .orElse(hottest);
    Frame frame = chosen.frame();
    return new Focus(
        frame.routine(),
        other ->
            other.fullName().equals(frame.fullName())
                && other.routineFile().equals(frame.routineFile()),
        chosen.equals(hottest)
            ? List.of()
            : List.of(
                Diagnostic.note(
                    "The hottest spot ("
                        + margin.describe(hottest.counts())
                        + ") is in "
                        + hottest.frame().routine()
                        + ", which has no source here. This is the hottest in your own code.")));
  }

  private static Predicate<Frame> inFile(String name, Dataset data) {
    Set<String> files = new TreeSet<>();
    data.profile().build().remarks().forEach(remark -> files.add(remark.file()));
    data.profile()
        .locations()
        .forEach(location -> location.frames().forEach(frame -> files.add(frame.file())));
    files.remove("");
    List<String> closest = PathSuffix.closest(name, files);
    if (closest.isEmpty()) {
      throw new UserError(
          "no file '" + name + "'",
          "none of that name has any counts in the profile",
          Names.suggest(
              OsText.baseName(name),
              files.stream().map(OsText::baseName).toList(),
              "see jprof -by file -top 0"));
    }
    if (closest.size() > 1) {
      throw new UserError(
          "cannot tell which file '" + name + "' is",
          Names.some(closest, 4) + " match it equally",
          "give more of its path");
    }
    return frame -> frame.file().equals(closest.get(0));
  }
}
