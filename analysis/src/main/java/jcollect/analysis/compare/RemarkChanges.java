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
import jcollect.analysis.source.Phrase;

/**
 * What the compiler says of a loop or line now, that it did not say before, and the reverse.
 *
 * @param missed whether it tells of an optimisation that is not made, or is no longer
 */
record RemarkChanges(String text, boolean missed) {
  private static final String NO_LONGER_VECTORISED = "no longer vectorised";

  /** Empty if nothing changed, or if a side has no remarks on the file: silence is no change. */
  static RemarkChanges of(SampleComparison comparison, Group group) {
    List<Set<Phrase>> phrases = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      Dataset data = comparison.sides.get(side).data();
      int own = side;
      String file = group.passage().map(passage -> passage.file(own)).orElse("");
      if (data.commentary().inFile(file).isEmpty()) {
        return new RemarkChanges("", false);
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
              .filter(phrase -> phrase.role() != Phrase.Role.ELSEWHERE)
              .collect(Collectors.toCollection(LinkedHashSet::new)));
    }
    return describe(phrases.get(0), phrases.get(1));
  }

  private static RemarkChanges describe(Set<Phrase> before, Set<Phrase> after) {
    List<Phrase> was = before.stream().filter(Phrase::isVerdict).toList();
    List<Phrase> now = after.stream().filter(Phrase::isVerdict).toList();
    boolean wasVectorised = was.stream().anyMatch(Phrase::isSuccess);
    boolean isVectorised = now.stream().anyMatch(Phrase::isSuccess);
    List<String> parts = new ArrayList<>();
    if (wasVectorised && !isVectorised) {
      parts.add(now.isEmpty() ? NO_LONGER_VECTORISED : asLoss(now.get(0)));
    } else if (!now.isEmpty() && !Set.copyOf(now).equals(Set.copyOf(was))) {
      boolean still = !was.isEmpty() && !isVectorised;
      String former = wasVectorised ? " (before: " + Phrase.joined(was) + ")" : "";
      parts.add((still ? "still " : "now ") + Phrase.joined(now) + former);
    }
    boolean missed =
        !parts.isEmpty() && (!isVectorised || now.stream().anyMatch(Phrase::isRefusal));
    boolean detailsMatter = parts.isEmpty();
    Predicate<Phrase> other =
        phrase -> !phrase.isVerdict() && (detailsMatter || phrase.role() != Phrase.Role.VERSIONED);
    for (Phrase phrase : after) {
      if (other.test(phrase) && !before.contains(phrase)) {
        parts.add("now " + phrase.text());
        missed |= phrase.isRefusal();
      }
    }
    for (Phrase phrase : before) {
      if (other.test(phrase) && !after.contains(phrase)) {
        parts.add((phrase.isRefusal() ? "was " : "no longer ") + phrase.text());
        missed |= !phrase.isRefusal();
      }
    }
    return new RemarkChanges(String.join("; ", parts), missed);
  }

  private static String asLoss(Phrase verdict) {
    return verdict.role() == Phrase.Role.NOT_VECTORISED
        ? NO_LONGER_VECTORISED + verdict.rest()
        : verdict.text();
  }
}
