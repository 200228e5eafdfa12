package jcollect.analysis.calls;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.base.OsText;

/** Routines' names for people, each with whatever tells it from its namesakes in the same table. */
public final class Labels {
  private final Map<String, Set<Paths.Routine>> byName = new HashMap<>();

  public Labels(List<Paths.Routine> shown) {
    shown.forEach(
        routine -> byName.computeIfAbsent(routine.name(), name -> new HashSet<>()).add(routine));
  }

  public String of(Paths.Routine routine) {
    Set<Paths.Routine> namesakes = byName.getOrDefault(routine.name(), Set.of());
    if (namesakes.stream().anyMatch(other -> !other.fullName().equals(routine.fullName()))) {
      return routine.fullName();
    }
    boolean oneModule =
        namesakes.stream().allMatch(other -> other.module().equals(routine.module()));
    String place = OsText.baseName(oneModule ? routine.file() : routine.module());
    return namesakes.size() < 2 || place.isEmpty()
        ? routine.name()
        : routine.name() + " (" + place + ")";
  }
}
