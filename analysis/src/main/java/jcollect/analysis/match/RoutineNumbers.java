package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Routines;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.SystemPaths;

/**
 * Gives a routine the same number in every profile. Clones and OpenMP bodies are folded already.
 */
final class RoutineNumbers {
  /** Where a routine is, on one side. */
  record Routine(Frame frame, String modulePath, int module) {
    boolean is(Frame other, String path) {
      return modulePath.equals(path)
          && frame.routine().equals(other.routine())
          && frame.routineFile().equals(other.routineFile());
    }

    String fullName() {
      return frame.kind() == FrameKind.IN_MODULE ? "[in a module]" : frame.fullName();
    }
  }

  private final List<RoutineAlias> aliases = new ArrayList<>();
  private final List<Routine> known = new ArrayList<>();
  private final List<Map<List<String>, Integer>> numbers = new ArrayList<>();
  private final List<List<Routine>> routines = new ArrayList<>();

  RoutineNumbers(
      List<Dataset> sides, List<Grouping> groupings, Modules modules, List<Rename> renames) {
    IntStream.range(0, sides.size())
        .parallel()
        .mapToObj(side -> list(sides.get(side).profile(), groupings.get(side), side, modules))
        .toList()
        .forEach(this::add);
    sides.forEach(side -> aliases.addAll(side.profile().build().aliases()));
    mergeSharers();
    renames.forEach(this::merge);
  }

  int of(int side, Frame frame, String modulePath) {
    return numbers.get(side).getOrDefault(identity(frame, modulePath), -1);
  }

  /** The routines of one side. */
  List<Routine> on(int side) {
    return routines.get(side);
  }

  /** The numbers of the routines that a user's name means, on any side. */
  Set<Integer> named(String name) {
    Predicate<Frame> wanted =
        Routines.named(
            name, routines.stream().flatMap(List::stream).map(Routine::frame).toList(), aliases);
    Set<Integer> found = new TreeSet<>();
    for (int side = 0; side < routines.size(); side++) {
      for (Routine routine : routines.get(side)) {
        if (wanted.test(routine.frame())) {
          found.add(of(side, routine.frame(), routine.modulePath()));
        }
      }
    }
    return found;
  }

  private static List<String> identity(Frame frame, String modulePath) {
    return List.of(modulePath, frame.routine(), frame.fullName(), frame.routineFile());
  }

  private static List<Routine> list(Profile profile, Grouping grouping, int side, Modules modules) {
    Map<List<String>, Routine> found = new LinkedHashMap<>();
    Map<String, Routine> recent = new HashMap<>();
    for (Location location : profile.locations()) {
      String path = profile.modules().get(location.module()).path();
      for (Frame frame :
          location.frames().size() > 1
              ? grouping.chain(location)
              : List.of(grouping.frame(location))) {
        Routine last = recent.get(frame.fullName());
        if (last == null || !last.is(frame, path)) {
          Routine routine = new Routine(frame, path, modules.of(side, path));
          recent.put(frame.fullName(), routine);
          found.putIfAbsent(identity(frame, path), routine);
        }
      }
    }
    return List.copyOf(found.values());
  }

  private void add(List<Routine> fresh) {
    Pairing<Routine> pairing = new Pairing<>(known, fresh);
    pairing.by(r -> List.of(r.module(), r.fullName(), r.frame().routineFile()));
    pairing.by(r -> List.of(r.module(), r.fullName(), OsText.baseName(r.frame().routineFile())));
    pairing.by(r -> List.of(r.module(), r.fullName()));
    // Tuning moves routines to a library, and gives them a tile size as a parameter of either kind.
    pairing.by(r -> isOwn(r) ? r.fullName() : null);
    pairing.by(r -> isOwn(r) ? r.frame().routine() : null);
    pairing.by(r -> isOwn(r) ? RoutineName.withoutTemplateArguments(r.frame().routine()) : null);
    int[] found = pairing.finish();
    Map<List<String>, Integer> own = new HashMap<>();
    for (int i = 0; i < found.length; i++) {
      own.put(identity(fresh.get(i).frame(), fresh.get(i).modulePath()), found[i]);
    }
    numbers.add(own);
    routines.add(fresh);
  }

  private static boolean isOwn(Routine routine) {
    return !routine.frame().kind().isLabel()
        && !SystemPaths.isSystem(routine.modulePath())
        && !SystemPaths.isSystem(routine.frame().routineFile());
  }

  private void merge(Rename rename) {
    Set<Integer> same = named(rename.to());
    int number = same.iterator().next();
    same.addAll(named(rename.from()));
    renumber(same, number);
  }

  /** Routines that share their code in one build, and not in another, are compared together. */
  private void mergeSharers() {
    List<Set<String>> fullNames = new ArrayList<>();
    Map<String, List<IntSupplier>> numbersByName = new HashMap<>();
    for (int i = 0; i < routines.size(); i++) {
      int side = i;
      fullNames.add(new HashSet<>());
      for (Routine routine : routines.get(side)) {
        fullNames.get(side).add(routine.fullName());
        for (String name : RoutineName.sharers(routine.fullName())) {
          numbersByName
              .computeIfAbsent(name, key -> new ArrayList<>())
              .add(() -> of(side, routine.frame(), routine.modulePath()));
        }
      }
    }
    numbersByName.keySet().removeIf(RoutineName::isRest);
    for (String shared :
        fullNames.stream().flatMap(Set::stream).filter(RoutineName::isShared).toList()) {
      if (!fullNames.stream().allMatch(side -> side.contains(shared))) {
        TreeSet<Integer> same = new TreeSet<>();
        for (String name : RoutineName.sharers(shared)) {
          numbersByName.getOrDefault(name, List.of()).forEach(each -> same.add(each.getAsInt()));
        }
        if (same.size() > 1) {
          renumber(same, same.first());
        }
      }
    }
  }

  private void renumber(Set<Integer> same, int number) {
    numbers.forEach(side -> side.replaceAll((identity, old) -> same.contains(old) ? number : old));
  }
}
