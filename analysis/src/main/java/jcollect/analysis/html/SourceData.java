package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jcollect.analysis.listing.Excerpt;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.source.Commentary;
import jcollect.events.profile.SourceText;

/**
 * The text of the files that have been numbered, heaviest first, with the compiler's remarks.
 *
 * @param byFile by the number of the file
 * @param held the names of those files
 * @param leftOut a sentence, if some text did not fit
 */
record SourceData(Map<Integer, Object> byFile, List<String> held, Optional<String> leftOut) {
  private static final int MOST_CHARS = 12 << 20;
  private static final int LONGEST_LINE = 2000;

  static SourceData of(ProfileReport report, CodeData code) {
    List<String> held = new ArrayList<>();
    Dataset data = report.data();
    int lead = report.leadingEvent().index();
    Map<String, Long> heat = new TreeMap<>();
    for (Row row : code.loops.rows()) {
      heat.merge(row.frame().file(), row.inclusive().weight(lead), Long::sum);
    }
    code.files().forEach(file -> heat.putIfAbsent(file, 0L));
    List<String> files = new ArrayList<>(heat.keySet());
    files.sort(Comparator.comparing(file -> -heat.getOrDefault(file, 0L)));
    Map<Integer, Object> sources = new LinkedHashMap<>();
    long room = MOST_CHARS;
    int leftOut = 0;
    for (String file : files) {
      SourceText source = data.profile().sources().get(file);
      if (source != null && source.text().length() > room) {
        leftOut++;
      } else if (source != null) {
        held.add(file);
        room -= source.text().length();
        sources.put(
            code.file(file),
            object(
                "lines", source.lines().stream().map(SourceData::line).toList(),
                "remarks", remarks(data.commentary(), file)));
      }
    }
    String sentence =
        "The text of "
            + Numbers.of(leftOut, "file")
            + " is left out, to keep the page small. Their counts are all here, and jprof source"
            + " shows them.";
    return new SourceData(sources, held, leftOut > 0 ? Optional.of(sentence) : Optional.empty());
  }

  private static String line(String text) {
    return text.length() > LONGEST_LINE
        ? Excerpt.expand(text.substring(0, LONGEST_LINE)) + " [...]"
        : Excerpt.expand(text);
  }

  private static Map<Integer, Object> remarks(Commentary commentary, String file) {
    Map<Integer, Object> byLine = new TreeMap<>();
    for (Commentary.Placed placed : commentary.inFile(file)) {
      byLine.computeIfAbsent(
          placed.anchor(), line -> RemarkData.of(commentary, file, line, any -> true));
    }
    return byLine;
  }
}
