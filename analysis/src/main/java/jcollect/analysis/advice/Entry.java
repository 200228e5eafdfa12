package jcollect.analysis.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import jcollect.analysis.bounds.Meter;
import jcollect.analysis.listing.Excerpt;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.source.Phrase;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;

/**
 * One row of {@code jprof advise}. What is unknown is empty.
 *
 * @param frame its line is the loop's, or 0
 * @param line where in that file the misses are, or 0
 * @param title what follows the loop's name in a heading
 * @param time the loop's seconds, or NaN; likewise {@code gain}, the most that the change could
 *     save
 * @param paragraphs the evidence, the remedy, and whatever else is to be said
 */
record Entry(
    Frame frame,
    int line,
    String array,
    String level,
    String cause,
    String remedy,
    String title,
    String evidence,
    String advice,
    OptionalLong misses,
    OptionalLong avoidable,
    double time,
    double gain,
    List<String> paragraphs) {
  private static final int CONTEXT = 0;
  private static final int MOST_LINES = 24;

  /** For a remedy that avoids no misses of some cause. Takes the walk that it concerns. */
  static Entry of(
      HotLoop loop,
      Optional<Walk> walk,
      String level,
      Finding.Remedy remedy,
      double gain,
      String evidence,
      String advice) {
    return new Entry(
        loop.frame,
        loop.frame.line(),
        walk.map(each -> each.array.name()).orElse(""),
        level,
        "",
        remedy.word(),
        saving(loop, gain),
        evidence,
        advice,
        OptionalLong.empty(),
        OptionalLong.empty(),
        remedy == Finding.Remedy.REUSE ? loop.time() + gain : loop.time(),
        gain,
        List.of(evidence, "Try: " + advice));
  }

  /** A title. */
  static String saving(HotLoop loop, double gain) {
    Meter meter = loop.load().meter();
    double percent = 100 * gain / meter.runSeconds();
    return "up to "
        + Numbers.seconds(gain)
        + (meter.isModelled() ? " of the model's time" : "")
        + " could be saved ("
        + (percent < 1 ? "under 1" : Long.toString(Math.round(percent)))
        + "% of the run)";
  }

  static Table forPrograms(List<Entry> entries, String basis, String timeBasis) {
    return new TableBuilder<Entry>(false)
        .key("routine", entry -> entry.frame.routine())
        .key("file", entry -> entry.frame.file())
        .line("line", Entry::line)
        .detail("array", Entry::array)
        .detail("level", Entry::level)
        .detail("cause", Entry::cause)
        .detail("advice", Entry::advice)
        .figure("misses", entry -> Cell.of(entry.misses))
        .figure("avoidable", entry -> Cell.of(entry.avoidable))
        .detail("remedy", Entry::remedy)
        .detail("evidence", Entry::evidence)
        .line("loop_line", entry -> entry.frame.line())
        .detail("basis", entry -> basis)
        .seconds("time", Entry::time)
        .seconds("gain", Entry::gain)
        .detail("time_basis", entry -> timeBasis)
        .build("", entries, 0);
  }

  /**
   * The loop's source, with the compiler's remarks, over what there is to say. Entries count from
   * 1.
   */
  Table forPeople(int number, int firstOfLoop, Dataset data) {
    List<List<Cell>> rows = new ArrayList<>();
    data.outlines()
        .of(frame.file())
        .filter(outline -> line > 0 && firstOfLoop == number)
        .ifPresent(
            outline -> {
              Excerpt excerpt = new Excerpt(outline, CONTEXT);
              excerpt.addAround(line);
              int[] lines =
                  Arrays.stream(excerpt.lines())
                      .filter(
                          each ->
                              Math.abs(each - line) <= MOST_LINES / 2
                                  || outline.loopsAround(line).stream()
                                      .anyMatch(loop -> loop.line() == each))
                      .toArray();
              int dedent =
                  Arrays.stream(lines)
                      .mapToObj(each -> Excerpt.expand(outline.text(each)))
                      .filter(text -> !text.isEmpty())
                      .mapToInt(Excerpt::indent)
                      .min()
                      .orElse(0);
              for (int each : lines) {
                String text = Excerpt.expand(outline.text(each));
                rows.add(
                    List.of(
                        Cell.of((each == line ? "> " : "") + each, each),
                        new Cell.Text(text.substring(Math.min(dedent, text.length())))));
                for (Phrase phrase :
                    data.commentary().phrases(frame.file(), each, frame.fullName()::equals)) {
                  rows.add(
                      List.of(
                          Cell.BLANK,
                          new Cell.Aside(
                              phrase.text(), Math.max(0, Excerpt.indent(text) - dedent))));
                }
              }
            });
    return new Table(
        number + ". " + heading(),
        List.of(Column.of("line", Column.Role.FIGURE), Column.of("source", Column.Role.CODE)),
        rows,
        firstOfLoop == number
            ? paragraphs
            : Stream.concat(
                    paragraphs.stream(),
                    Stream.of(
                        "This is the loop of finding "
                            + firstOfLoop
                            + ". Make one change, then record again: it may alter the other."))
                .toList());
  }

  /** Where it is, and what could be gained there. */
  String heading() {
    return where() + ": " + title;
  }

  String where() {
    return frame.routine() + (line == 0 ? "" : ", " + OsText.baseName(frame.file()) + ":" + line);
  }
}
