package jcollect.analysis.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.analysis.source.Phrase.Role;
import jcollect.events.base.Names;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;

/** Boils the remarks of one loop or line down to a few phrases, the decisive ones first. */
final class Digest {
  private static final int MOST_OF_A_TOPIC = 3;

  /** The source has no call to a routine that the compiler made itself. */
  private static final List<String> GENERATED_CALLEES =
      List.of(".", "__clang_", "__kmpc_", "GOMP_", "__builtin_GOMP");

  private Digest() {}

  static boolean saysVectorised(Remark remark) {
    return remark.gist().is(Outcome.VECTORISED) && isOfMainLoop(remark);
  }

  static boolean saysNotVectorised(Remark remark) {
    return remark.gist().is(Outcome.NOT_VECTORISED) && isOfMainLoop(remark);
  }

  private static boolean isOfMainLoop(Remark remark) {
    return remark.subject() != Subject.REMAINDER && remark.subject() != Subject.STATEMENT;
  }

  /** Takes whether they are of several copies of the code, and do not say of which. */
  static List<Phrase> phrases(List<Remark> remarks, boolean pooled) {
    List<Remark> decisive = remarks.stream().filter(remark -> !remark.gist().isEmpty()).toList();
    List<Phrase> phrases = new ArrayList<>(vectorisation(decisive, pooled));
    for (Topic topic : Topic.values()) {
      List<Remark> own =
          decisive.stream()
              .filter(remark -> remark.topic() == topic && remark.subject() != Subject.REMAINDER)
              .toList();
      if (topic == Topic.INLINING) {
        phrases.addAll(inlining(own));
      } else if (topic != Topic.VECTORISATION) {
        for (Kind kind : Kind.values()) {
          phrases.addAll(few(gists(own, remark -> remark.kind() == kind)));
        }
      }
    }
    return phrases;
  }

  private static List<Phrase> vectorisation(List<Remark> remarks, boolean pooled) {
    List<Gist> done = gists(remarks, Digest::saysVectorised);
    List<Gist> missed = gists(remarks, Digest::saysNotVectorised);
    List<Gist> versioned = gists(remarks, remark -> remark.gist().is(Outcome.VERSIONED));
    List<Phrase> phrases = new ArrayList<>();
    String yes = "vectorised";
    String no = "not vectorised";
    String widths = details(", ", done, " and ");
    String reasons = details(": ", missed, ", and ");
    if (!done.isEmpty() && !missed.isEmpty()) {
      String word = pooled ? "some " : "one ";
      phrases.add(
          new Phrase(
              Role.PARTLY_VECTORISED,
              missed.get(0),
              pooled
                  ? "of its copies, "
                  : areApart(remarks) ? "two loops or versions: " : "two versions: ",
              word + yes + widths + "; " + word + no + reasons));
    } else if (!done.isEmpty() || !missed.isEmpty()) {
      String caveat = pooled ? " (said of one or more of its copies)" : "";
      phrases.add(
          done.isEmpty()
              ? new Phrase(Role.NOT_VECTORISED, missed.get(0), no, reasons + caveat)
              : new Phrase(Role.VECTORISED, done.get(0), yes, widths + caveat));
      if (!versioned.isEmpty()) {
        phrases.add(
            new Phrase(
                Role.VERSIONED,
                versioned.get(0),
                "two versions",
                details(": ", versioned, ", and ")));
      }
    }
    if (done.isEmpty()) {
      for (Gist gist :
          gists(
              remarks,
              remark ->
                  remark.gist().is(Outcome.VECTORISED) && remark.subject() == Subject.REMAINDER)) {
        phrases.add(new Phrase(Role.REMAINDER_VECTORISED, gist, "remainder ", gist.text()));
      }
      phrases.addAll(
          few(
              gists(
                  remarks,
                  remark ->
                      remark.topic() == Topic.VECTORISATION
                          && remark.kind() == Kind.DONE
                          && remark.subject() == Subject.STATEMENT)));
    }
    return phrases;
  }

  /** Whether no position was told both verdicts, so that they may be of different loops. */
  private static boolean areApart(List<Remark> remarks) {
    Set<String> places =
        remarks.stream()
            .filter(Digest::saysVectorised)
            .map(Digest::place)
            .collect(Collectors.toSet());
    return remarks.stream()
        .filter(Digest::saysNotVectorised)
        .map(Digest::place)
        .noneMatch(places::contains);
  }

  private static String place(Remark remark) {
    return remark.line() + ":" + remark.column();
  }

  /** The details of gists with one outcome, after a separator; empty if they have none. */
  private static String details(String separator, List<Gist> gists, String and) {
    List<String> details =
        gists.stream().map(Gist::detail).filter(detail -> !detail.isEmpty()).toList();
    int shown = shown(details.size());
    String all = String.join(and, details.subList(0, shown));
    return details.isEmpty()
        ? ""
        : separator
            + all
            + (shown < details.size() ? and + (details.size() - shown) + " more" : "");
  }

  private static List<Phrase> inlining(List<Remark> all) {
    List<Remark> remarks =
        all.stream()
            .filter(
                remark -> GENERATED_CALLEES.stream().noneMatch(remark.gist().callee()::startsWith))
            .toList();
    List<Phrase> phrases = new ArrayList<>();
    List<Gist> done = gists(remarks, remark -> remark.kind() == Kind.DONE);
    List<String> names = done.stream().map(Gist::callee).filter(name -> !name.isEmpty()).toList();
    if (!done.isEmpty()) {
      phrases.add(Phrase.of(Role.OTHER, ("inlined " + Names.some(names, MOST_OF_A_TOPIC)).strip()));
    }
    // An early pass may refuse a call that a later one inlines.
    Set<String> inlined = Set.copyOf(names);
    phrases.addAll(
        few(
            gists(
                remarks,
                remark ->
                    remark.kind() == Kind.MISSED && !inlined.contains(remark.gist().callee()))));
    return phrases;
  }

  private static List<Gist> gists(List<Remark> remarks, Predicate<Remark> wanted) {
    return remarks.stream().filter(wanted).map(Remark::gist).distinct().toList();
  }

  private static List<Phrase> few(List<Gist> gists) {
    List<Phrase> phrases = new ArrayList<>();
    for (Gist gist : gists.subList(0, shown(gists.size()))) {
      phrases.add(Phrase.of(gist));
    }
    if (phrases.size() < gists.size()) {
      phrases.add(Phrase.of(Role.OTHER, (gists.size() - phrases.size()) + " more"));
    }
    return phrases;
  }

  /** How many of so many are spelt out, leaving room to count the rest. */
  private static int shown(int count) {
    return count <= MOST_OF_A_TOPIC ? count : MOST_OF_A_TOPIC - 1;
  }
}
