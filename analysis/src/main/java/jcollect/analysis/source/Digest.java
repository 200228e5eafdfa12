package jcollect.analysis.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.events.base.Names;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;

/** Boils the remarks of one loop or line down to a few phrases, the decisive ones first. */
final class Digest {
  private static final String VECTORISED = "vectorised";
  private static final String NOT_VECTORISED = "not vectorised";
  private static final int MOST_OF_A_TOPIC = 3;

  private Digest() {}

  static boolean saysVectorised(Remark remark) {
    return remark.gist().startsWith(VECTORISED)
        && remark.subject() != Subject.REMAINDER
        && remark.subject() != Subject.STATEMENT;
  }

  static boolean saysNotVectorised(Remark remark) {
    return remark.gist().startsWith(NOT_VECTORISED)
        && remark.subject() != Subject.REMAINDER
        && remark.subject() != Subject.STATEMENT;
  }

  /** Takes whether they are of several copies of the code, and do not say of which. */
  static List<String> phrases(List<Remark> remarks, boolean pooled) {
    List<Remark> decisive = remarks.stream().filter(remark -> !remark.gist().isEmpty()).toList();
    List<String> phrases = new ArrayList<>(vectorisation(decisive, pooled));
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

  private static List<String> vectorisation(List<Remark> remarks, boolean pooled) {
    List<String> done = gists(remarks, Digest::saysVectorised);
    List<String> missed = gists(remarks, Digest::saysNotVectorised);
    List<String> versioned = gists(remarks, remark -> remark.gist().startsWith("versioned"));
    List<String> phrases = new ArrayList<>();
    String yes = merge(VECTORISED, ", ", done, " and ");
    String no = merge(NOT_VECTORISED, ": ", missed, ", and ");
    if (!done.isEmpty() && !missed.isEmpty()) {
      Set<String> places =
          remarks.stream()
              .filter(Digest::saysVectorised)
              .map(Digest::place)
              .collect(Collectors.toSet());
      boolean apart =
          remarks.stream()
              .filter(Digest::saysNotVectorised)
              .map(Digest::place)
              .noneMatch(places::contains);
      String word = pooled ? "some" : "one";
      phrases.add(
          (pooled ? "of its copies, " : apart ? "two loops or versions: " : "two versions: ")
              + word
              + " "
              + yes
              + "; "
              + word
              + " "
              + no);
    } else if (!done.isEmpty() || !missed.isEmpty()) {
      phrases.add(
          (done.isEmpty() ? no : yes) + (pooled ? " (said of one or more of its copies)" : ""));
      if (!versioned.isEmpty()) {
        phrases.add(merge("two versions", ": ", versioned, ", and "));
      }
    }
    if (done.isEmpty()) {
      phrases.addAll(
          gists(
                  remarks,
                  remark ->
                      remark.gist().startsWith(VECTORISED) && remark.subject() == Subject.REMAINDER)
              .stream()
              .map(gist -> "remainder " + gist)
              .toList());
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

  private static String place(Remark remark) {
    return remark.line() + ":" + remark.column();
  }

  /** One phrase of several that open alike, with each detail once. */
  private static String merge(String opening, String separator, List<String> gists, String and) {
    List<String> details =
        gists.stream()
            .filter(gist -> gist.contains(separator))
            .map(gist -> gist.substring(gist.indexOf(separator) + separator.length()))
            .distinct()
            .toList();
    return details.isEmpty() ? opening : opening + separator + String.join(and, few(details));
  }

  private static List<String> inlining(List<Remark> all) {
    // The source has no call to a routine that the compiler made itself.
    List<Remark> remarks =
        all.stream()
            .filter(
                remark ->
                    !remark
                        .gist()
                        .matches(
                            "(?s)(not )?inlined (\\.|__clang_|__kmpc_|GOMP_|__builtin_GOMP).*"))
            .toList();
    List<String> phrases = new ArrayList<>();
    List<String> done = gists(remarks, remark -> remark.kind() == Kind.DONE);
    List<String> names =
        done.stream()
            .map(gist -> gist.replaceFirst("^inlined ?", ""))
            .filter(name -> !name.isEmpty())
            .toList();
    if (!done.isEmpty()) {
      phrases.add(("inlined " + Names.some(names, MOST_OF_A_TOPIC)).strip());
    }
    // An early pass may refuse a call that a later one inlines.
    Set<String> inlined = Set.copyOf(names);
    phrases.addAll(
        few(
            gists(
                remarks,
                remark ->
                    remark.kind() == Kind.MISSED
                        && !inlined.contains(
                            remark.gist().replaceFirst("^not inlined ?", "").split(": ", 2)[0]))));
    return phrases;
  }

  private static List<String> gists(List<Remark> remarks, Predicate<Remark> wanted) {
    return remarks.stream().filter(wanted).map(Remark::gist).distinct().toList();
  }

  private static List<String> few(List<String> phrases) {
    if (phrases.size() <= MOST_OF_A_TOPIC) {
      return phrases;
    }
    List<String> first = new ArrayList<>(phrases.subList(0, MOST_OF_A_TOPIC - 1));
    first.add((phrases.size() - first.size()) + " more");
    return first;
  }
}
