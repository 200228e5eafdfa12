package jcollect.events.profile;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** A routine's name as a user typed it. The strictest reading that matches anything counts. */
public final class TypedName {
  private enum Reading {
    AS_SPELT,
    IN_ANY_CASE,
    /** Outer qualifiers, template arguments and parameters may be left out. */
    UNQUALIFIED,
    /** So may inner qualifiers and trailing underscores, in any case. */
    LOOSE,
    /** The lambdas of a routine that has no code of its own. */
    LAMBDAS
  }

  private final String text;
  private final QualifiedName parsed;
  private final Map<String, List<String>> aliasesByFullName = new HashMap<>();

  public TypedName(String text, Collection<RoutineAlias> aliases) {
    this.text = text;
    parsed = QualifiedName.of(text.strip().replaceFirst("^crate::", ""));
    for (RoutineAlias each : aliases) {
      aliasesByFullName
          .computeIfAbsent(each.fullName(), key -> new ArrayList<>())
          .add(each.alias());
    }
  }

  /** Text in lower case that every symbol of a matching routine holds; perhaps empty. */
  public String fragment() {
    return parsed.fragment();
  }

  /** Which routines it means, given those that there are; empty if none. */
  public Optional<Predicate<Frame>> among(Collection<Frame> known) {
    for (Reading reading : Reading.values()) {
      Map<String, Boolean> answers = new ConcurrentHashMap<>();
      Predicate<Frame> test =
          frame ->
              answers.computeIfAbsent(
                  frame.routine() + "\0" + frame.fullName(), key -> matches(frame, reading));
      if (known.stream().anyMatch(test)) {
        return Optional.of(test);
      }
    }
    return Optional.empty();
  }

  public boolean isSpeltLike(Frame frame) {
    return matches(frame, Reading.AS_SPELT);
  }

  private boolean matches(Frame frame, Reading reading) {
    List<String> names = new ArrayList<>(List.of(frame.routine(), frame.fullName()));
    if (RoutineName.isShared(frame.fullName())) {
      for (String sharer : RoutineName.sharers(frame.fullName())) {
        names.add(sharer);
        names.add(QualifiedName.withoutParameters(sharer));
      }
      names.addAll(RoutineName.sharers(frame.routine()));
    }
    names.addAll(aliasesByFullName.getOrDefault(frame.fullName(), List.of()));
    return names.stream().anyMatch(name -> matches(name, reading));
  }

  private boolean matches(String name, Reading reading) {
    return switch (reading) {
      case AS_SPELT -> name.equals(text);
      case IN_ANY_CASE -> name.equalsIgnoreCase(text);
      case UNQUALIFIED -> mayBe(name) && parsed.isEndOf(QualifiedName.of(name));
      case LOOSE -> mayBe(name) && parsed.abridges(QualifiedName.of(name));
      case LAMBDAS -> mayBe(name) && parsed.abridges(QualifiedName.of(name).aroundLambda());
    };
  }

  /** Spares parsing most names. */
  private boolean mayBe(String name) {
    return name.toLowerCase(Locale.ROOT).contains(fragment()) && !RoutineName.isShared(name);
  }
}
