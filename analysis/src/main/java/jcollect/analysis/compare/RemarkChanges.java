package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.source.Outline;

/** What the compiler says of a loop or line now, that it did not say before, and the reverse. */
final class RemarkChanges {
  private RemarkChanges() {}

  /** Empty if nothing changed, or if a side has no remarks on the file: silence is no change. */
  static String of(SampleComparison comparison, Group group) {
    List<Set<String>> phrases = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      Dataset data = comparison.sides.get(side).data();
      int own = side;
      String file = group.passage().map(passage -> passage.file(own)).orElse("");
      if (data.commentary().inFile(file).isEmpty()) {
        return "";
      }
      Predicate<String> routine =
          name -> group.row(own).filter(row -> !row.frame().fullName().equals(name)).isEmpty();
      Optional<Outline> outline = data.outlines().of(file);
      int last = group.isEdited() ? group.lastLine(side) : group.firstLine(side);
      phrases.add(
          IntStream.rangeClosed(Math.max(1, group.firstLine(side)), last)
              .filter(line -> outline.filter(text -> text.isLeftOut(line)).isEmpty())
              .mapToObj(line -> data.commentary().phrases(file, line, routine))
              .flatMap(List::stream)
              .filter(phrase -> !phrase.startsWith("within ") && !phrase.startsWith("its loop "))
              .collect(Collectors.toCollection(LinkedHashSet::new)));
    }
    return describe(phrases.get(0), phrases.get(1));
  }

  private static String describe(Set<String> before, Set<String> after) {
    Predicate<String> verdict = phrase -> phrase.contains("vectorised");
    Predicate<String> success = phrase -> phrase.matches("(?s)(.*(one|some) )?vectorised.*");
    List<String> was = before.stream().filter(verdict).toList();
    List<String> now = after.stream().filter(verdict).toList();
    List<String> parts = new ArrayList<>();
    if (was.stream().anyMatch(success) && now.stream().noneMatch(success)) {
      parts.add(
          now.isEmpty() ? "no longer vectorised" : now.get(0).replaceFirst("^not", "no longer"));
    } else if (!now.isEmpty() && !Set.copyOf(now).equals(Set.copyOf(was))) {
      boolean still = !was.isEmpty() && now.stream().noneMatch(success);
      String former =
          was.stream().anyMatch(success) ? " (before: " + String.join("; ", was) + ")" : "";
      parts.add((still ? "still " : "now ") + String.join("; ", now) + former);
    }
    boolean detailsMatter = parts.isEmpty();
    Predicate<String> other =
        verdict.negate().and(phrase -> detailsMatter || !phrase.startsWith("two versions"));
    after.stream()
        .filter(other)
        .filter(phrase -> !before.contains(phrase))
        .forEach(phrase -> parts.add("now " + phrase));
    before.stream()
        .filter(other)
        .filter(phrase -> !after.contains(phrase))
        .forEach(phrase -> parts.add((phrase.startsWith("not ") ? "was " : "no longer ") + phrase));
    return String.join("; ", parts);
  }
}
