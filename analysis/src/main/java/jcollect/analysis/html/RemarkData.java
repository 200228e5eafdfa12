package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import jcollect.analysis.source.Commentary;
import jcollect.analysis.source.Phrase;
import jcollect.events.profile.Remark;

/** What the compiler said under one line: in short, and in its own words. */
final class RemarkData {
  private static final int MOST_WORDS = 30;

  private RemarkData() {}

  /** Of the copies in the routines whose full names are accepted. */
  static Map<String, Object> of(
      Commentary commentary, String file, int line, Predicate<String> routine) {
    List<List<String>> words =
        commentary.at(file, line, routine).stream()
            .sorted(
                Comparator.comparing((Remark remark) -> remark.gist().isEmpty())
                    .thenComparing(Remark::kind))
            .map(remark -> List.of(remark.kind().word(), remark.compiler(), remark.text()))
            .distinct()
            .toList();
    int shown = Math.min(words.size(), MOST_WORDS);
    List<Phrase> phrases = commentary.phrases(file, line, routine);
    return object(
        "digest", Phrase.joined(phrases),
        "missed", phrases.stream().anyMatch(Phrase::isRefusal),
        "words", words.subList(0, shown),
        "more", words.size() - shown);
  }
}
