package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.query.Routines;
import jcollect.analysis.query.SpanRuns;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.TypedName;

/**
 * Finds the same timed things in several profiles. They are matched by name first. A routine may
 * hold several regions or kernels, whose lines an edit moves, so those are paired in order if their
 * number is unchanged, and else by their text or line.
 */
public final class SpanMatching {
  /** A directive, and the two lines after it. */
  private static final int LINES_OF_TEXT = 3;

  private final List<Profile> profiles;
  private final List<RoutineAlias> aliases;
  private final List<MatchedSpans> groups = new ArrayList<>();
  private final List<Rename> unusedRenames = new ArrayList<>();

  /** Takes what each profile has, and the routine to keep to, or empty text for all. */
  public SpanMatching(
      List<Profile> profiles, List<List<SpanRuns>> sides, String routine, List<Rename> renames) {
    this.profiles = profiles;
    aliases = profiles.stream().flatMap(each -> each.build().aliases().stream()).toList();
    List<Frame> places = sides.stream().flatMap(List::stream).map(SpanRuns::place).toList();
    Map<String, String> newNames = new HashMap<>();
    List<Rename> ofLabels = new ArrayList<>();
    for (Rename rename : renames) {
      List<String> from = namesMeant(rename.from(), places);
      List<String> to = namesMeant(rename.to(), places);
      if (from.isEmpty() || to.isEmpty()) {
        ofLabels.add(rename);
      } else {
        String name = newNames.getOrDefault(to.get(0), to.get(0));
        newNames.replaceAll((unused, old) -> from.contains(old) ? name : old);
        from.forEach(old -> newNames.put(old, name));
      }
    }
    byName(sides, newNames).forEach(this::pairPositions);
    ofLabels.forEach(this::mergeByLabel);
    if (!routine.isEmpty()) {
      keepTo(routine);
    }
  }

  public List<MatchedSpans> groups() {
    return groups;
  }

  /** The sum of the groups; of those that belong in a total, if any do. */
  public MatchedSpans total() {
    boolean some = groups.stream().flatMap(MatchedSpans::members).anyMatch(SpanRuns::isInTotal);
    MatchedSpans total = new MatchedSpans(profiles.size());
    groups.forEach(group -> total.addAll(group, member -> member.isInTotal() || !some));
    return total;
  }

  /** Those of which one name or both are not among these spans. */
  public List<Rename> unusedRenames() {
    return unusedRenames;
  }

  private List<String> namesMeant(String typed, List<Frame> places) {
    return new TypedName(typed, aliases)
        .among(places)
        .map(meant -> places.stream().filter(meant).map(Frame::routine).distinct().toList())
        .orElse(List.of());
  }

  /** One group for each name, kind and rank. Template arguments may change, if only one fits. */
  private List<MatchedSpans> byName(List<List<SpanRuns>> sides, Map<String, String> newNames) {
    Function<SpanRuns, String> name =
        span -> newNames.getOrDefault(span.place().routine(), span.place().routine());
    List<String> known = new ArrayList<>();
    Map<List<Object>, MatchedSpans> found = new LinkedHashMap<>();
    for (int side = 0; side < sides.size(); side++) {
      List<String> fresh = sides.get(side).stream().map(name).distinct().toList();
      Pairing<String> pairing = new Pairing<>(known, fresh);
      pairing.by(each -> each);
      pairing.by(RoutineName::withoutTemplateArguments);
      int[] partners = pairing.finish();
      Map<String, Integer> numbers = new HashMap<>();
      IntStream.range(0, partners.length).forEach(i -> numbers.put(fresh.get(i), partners[i]));
      for (SpanRuns span : sides.get(side)) {
        found
            .computeIfAbsent(
                List.of(
                    numbers.getOrDefault(name.apply(span), -1), span.site().kind(), span.rank()),
                unseen -> new MatchedSpans(sides.size()))
            .members(side)
            .add(span);
      }
    }
    return List.copyOf(found.values());
  }

  /** Splits what has one name into a group for each position in the source. */
  private void pairPositions(MatchedSpans named) {
    List<List<List<SpanRuns>>> positions =
        IntStream.range(0, profiles.size())
            .mapToObj(side -> positions(named.members(side)))
            .toList();
    boolean inOrder = positions.stream().map(List::size).filter(n -> n > 0).distinct().count() == 1;
    boolean byText = !inOrder && hasText(named);
    Map<List<Object>, MatchedSpans> found = new LinkedHashMap<>();
    for (int side = 0; side < profiles.size(); side++) {
      Map<Object, Integer> seen = new HashMap<>();
      for (List<SpanRuns> position : positions.get(side)) {
        Frame place = position.get(0).place();
        Object key =
            inOrder
                ? ""
                : place.line() == 0 ? place.fullName() : byText ? text(side, place) : place.line();
        int turn = seen.merge(key, 1, Integer::sum);
        for (SpanRuns span : position) {
          found
              .computeIfAbsent(
                  List.of(key, turn, MatchedSpans.isReduction(span)),
                  unseen -> new MatchedSpans(profiles.size()))
              .members(side)
              .add(span);
        }
      }
    }
    groups.addAll(found.values());
  }

  /**
   * In the order of their lines. The kernels of one line share a position, and so do the calls of
   * one name; regions never do, since two templates may have theirs on one line.
   */
  private static List<List<SpanRuns>> positions(List<SpanRuns> spans) {
    Map<Object, List<SpanRuns>> found = new LinkedHashMap<>();
    spans.stream()
        .sorted(
            Comparator.comparingInt((SpanRuns span) -> span.place().line())
                .thenComparing(span -> span.place().fullName()))
        .forEach(
            span -> {
              SpanSite.Kind kind = span.site().kind();
              boolean shared = kind == SpanSite.Kind.KERNEL || kind == SpanSite.Kind.CALL;
              found
                  .computeIfAbsent(shared ? span.place().line() : span, unseen -> new ArrayList<>())
                  .add(span);
            });
    return List.copyOf(found.values());
  }

  /** A kernel's line may be that of its loop or of a directive far above, so it has no text. */
  private boolean hasText(MatchedSpans named) {
    return named.latest().site().kind() != SpanSite.Kind.KERNEL
        && IntStream.range(0, profiles.size())
            .allMatch(
                side ->
                    named.members(side).stream()
                        .allMatch(
                            span -> profiles.get(side).sources().containsKey(span.place().file())));
  }

  private String text(int side, Frame place) {
    return Stream.ofNullable(profiles.get(side).sources().get(place.file()))
        .map(SourceText::lines)
        .flatMap(List::stream)
        .skip(place.line() - 1L)
        .limit(LINES_OF_TEXT)
        .map(String::strip)
        .collect(Collectors.joining("\n"));
  }

  /** For names such as {@code main:16}, as tables show kernels. */
  private void mergeByLabel(Rename rename) {
    Optional<MatchedSpans> from = labelled(rename.from());
    Optional<MatchedSpans> to = labelled(rename.to());
    if (from.isEmpty() || to.isEmpty()) {
      unusedRenames.add(rename);
    } else if (!from.equals(to)) {
      to.get().addAll(from.get(), member -> true);
      groups.remove(from.get());
    }
  }

  private Optional<MatchedSpans> labelled(String label) {
    return groups.stream().filter(group -> group.label().equalsIgnoreCase(label)).findFirst();
  }

  /** Keeps what has that name on any side, and the MPI calls that a routine of that name made. */
  private void keepTo(String routine) {
    List<Frame> known =
        groups.stream()
            .flatMap(MatchedSpans::members)
            .flatMap(span -> Stream.of(span.place(), span.caller()))
            .filter(frame -> !frame.routine().isEmpty())
            .distinct()
            .toList();
    Predicate<Frame> wanted = Routines.named(routine, known, aliases);
    List<MatchedSpans> all = List.copyOf(groups);
    groups.clear();
    for (MatchedSpans group : all) {
      boolean whole = group.members().map(SpanRuns::place).anyMatch(wanted);
      MatchedSpans kept = new MatchedSpans(profiles.size());
      kept.addAll(group, member -> whole || wanted.test(member.caller()));
      if (kept.members().findAny().isPresent()) {
        groups.add(kept);
      }
    }
  }
}
