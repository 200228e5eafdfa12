package jcollect.analysis.report;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Ending;

/** The runs of a repeated command, one to a row. */
final class RunTable {
  private RunTable() {}

  static Table of(Dataset data, List<Figure> figures, Counts counts) {
    List<Ending> endings = data.runs().nativeEndings();
    int runs = data.runs().nativeCount();
    TableBuilder<Integer> table =
        new TableBuilder<Integer>(true)
            .number("run", run -> run + 1)
            .figure(
                "WALL_TIME",
                run ->
                    endings.isEmpty() ? Cell.MISSING : seconds(endings.get(run).wallNanos() / 1e9));
    for (Figure figure : figures) {
      double[] values = figure.valuesByRun(counts);
      if (figure.featured() && values.length == runs) {
        table.figure(
            figure.column().name(),
            run ->
                Double.isFinite(values[run])
                    ? Cell.of(figure.format(values[run]), values[run])
                    : Cell.MISSING);
      }
    }
    return table.build(
        data.profile().run().isImported() ? "Runs, in order" : "Native runs, in order",
        IntStream.range(0, runs).boxed().toList(),
        List.of());
  }

  /** Whether a figure was taken in more than one run. */
  static boolean varies(Figure figure, Dataset data) {
    return figure instanceof Figure.OfEvent event && data.runs().of(event.measure()).size() > 1;
  }

  static DoubleSummaryStatistics spread(Figure figure, Counts counts) {
    return Arrays.stream(figure.valuesByRun(counts)).summaryStatistics();
  }

  /** The least and the greatest of the runs, in words. */
  static Cell range(Figure figure, Counts counts) {
    DoubleSummaryStatistics spread = spread(figure, counts);
    return spread.getCount() > 1 && Double.isFinite(spread.getSum())
        ? Cell.of(
            figure.format(spread.getMin()) + " to " + figure.format(spread.getMax()),
            spread.getMin())
        : Cell.BLANK;
  }

  /** The sample standard deviation over the runs. */
  static double deviation(Figure figure, Counts counts) {
    double[] values = figure.valuesByRun(counts);
    double mean = Arrays.stream(values).average().orElse(Double.NaN);
    return Math.sqrt(
        Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum()
            / (values.length - 1));
  }

  private static Cell seconds(double seconds) {
    return Cell.of(Numbers.seconds(seconds), seconds);
  }
}
