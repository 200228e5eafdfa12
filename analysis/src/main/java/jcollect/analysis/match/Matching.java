package jcollect.analysis.match;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.SystemPaths;
import org.jspecify.annotations.Nullable;

/**
 * Sums several profiles into the same rows. Every count falls in exactly one, so the rows add up.
 */
public final class Matching {
  private final List<Dataset> sides;
  private final List<Grouping> groupings;
  private final Modules modules;
  private final RoutineNumbers routines;
  private final SameText sameText;
  private final Optional<Set<Integer>> wanted;
  private final Map<List<Key>, List<Group>> groups = new HashMap<>();
  private final Map<List<Key>, List<List<Row>>> sums = new HashMap<>();
  private final Set<String> unfollowed = new TreeSet<>();
  private final Set<String> coarse = new TreeSet<>();
  private final Map<String, Integer> arrays = new HashMap<>();
  private @Nullable FileNumbers files;

  /** Takes the routine to keep to, or empty text for all. */
  public Matching(List<Dataset> sides, Inlining inlining, String routine, List<Rename> renames) {
    this.sides = sides;
    Set<String> apart = inlining == Inlining.USER ? inlinedOnSomeSides(sides) : Set.of();
    groupings =
        sides.stream().map(side -> new Grouping(side, inlining, "").keepingApart(apart)).toList();
    modules = new Modules(sides);
    routines = new RoutineNumbers(sides, groupings, modules, renames);
    sameText = new SameText(sides);
    wanted = routine.isEmpty() ? Optional.empty() : Optional.of(routines.named(routine));
  }

  /**
   * A library's routine counts toward its caller where it is inlined, and toward itself where it is
   * called. If the sides differ in that, it must count toward itself on all.
   */
  private static Set<String> inlinedOnSomeSides(List<Dataset> sides) {
    List<Set<String>> called = new ArrayList<>();
    for (Dataset side : sides) {
      Set<String> names = new HashSet<>();
      for (Location location : side.profile().locations()) {
        List<Frame> frames = location.frames();
        if (!frames.isEmpty() && SystemPaths.isSystem(frames.get(frames.size() - 1).file())) {
          names.add(frames.get(frames.size() - 1).fullName());
        }
      }
      called.add(names);
    }
    return called.stream()
        .flatMap(Set::stream)
        .filter(name -> !called.stream().allMatch(names -> names.contains(name)))
        .collect(Collectors.toSet());
  }

  public List<Group> by(List<Key> keys) {
    return groups.computeIfAbsent(keys, this::group);
  }

  /** The files whose lines could not be followed in the groupings made so far. */
  public Set<String> unfollowedFiles() {
    return unfollowed;
  }

  /** Likewise, those in which a routine has over {@link Alignment#MOST_EDITS} edits. */
  public Set<String> coarseFiles() {
    return coarse;
  }

  /** The groups of a finer grouping that lie in a routine's group. */
  public List<Group> within(Group routine, List<Key> keys) {
    int number = numberOf(routine);
    return by(keys).stream().filter(group -> numberOf(group) == number).toList();
  }

  /** Tells a group's routine from the others. */
  public int numberOf(Group group) {
    int side =
        IntStream.range(0, sides.size())
            .filter(each -> group.row(each).isPresent())
            .findFirst()
            .orElseThrow();
    return routine(side, group.row(side).orElseThrow());
  }

  private List<Group> group(List<Key> keys) {
    boolean byLine = keys.stream().anyMatch(Key::hasLine);
    List<Key> finest =
        Stream.concat(keys.stream().filter(key -> key != Key.TOTAL), Stream.of(Key.ROUTINE))
            .distinct()
            .toList();
    List<List<Row>> rows =
        sums.computeIfAbsent(
            finest,
            unseen -> groupings.parallelStream().map(grouping -> grouping.by(finest)).toList());
    List<Passage[]> passages = byLine ? passages(rows, keys.contains(Key.LOOP)) : List.of();
    Map<List<Integer>, Group> found = new LinkedHashMap<>();
    for (int side = 0; side < sides.size(); side++) {
      for (int i = 0; i < rows.get(side).size(); i++) {
        Row row = rows.get(side).get(i);
        if (wanted.isEmpty() || wanted.get().contains(routine(side, row))) {
          Passage passage = byLine ? passages.get(side)[i] : null;
          Blocks.Block block = passage == null ? null : passage.block(side, row, sameText);
          List<Integer> identity = identity(keys, side, row);
          if (passage != null && block != null) {
            Collections.addAll(identity, passage.number(), block.number);
            if (passage.isCoarse()) {
              coarse.add(OsText.baseName(row.frame().file()));
            }
            if (!passage.isFollowed()
                && !row.frame().file().isEmpty()
                && !SystemPaths.isSystem(row.module().path())) {
              unfollowed.add(OsText.baseName(row.frame().file()));
            }
          }
          found
              .computeIfAbsent(identity, unseen -> new Group(sides, block, passage))
              .add(side, row);
        }
      }
    }
    return found.isEmpty() && keys.contains(Key.TOTAL)
        ? List.of(new Group(sides, null, null))
        : List.copyOf(found.values());
  }

  /**
   * For each row, its routine's lines in its file. A routine's own file may be another on each
   * side.
   */
  private List<Passage[]> passages(List<List<Row>> rows, boolean byLoop) {
    LongObjectHashMap<Passage> known = new LongObjectHashMap<>();
    List<Passage[]> all = new ArrayList<>();
    for (int side = 0; side < sides.size(); side++) {
      Map<Integer, String> homes = new HashMap<>();
      Passage[] own = new Passage[rows.get(side).size()];
      for (int i = 0; i < own.length; i++) {
        Frame frame = rows.get(side).get(i).frame();
        int routine = routine(side, rows.get(side).get(i));
        boolean atHome =
            frame.file().equals(homes.computeIfAbsent(routine, unseen -> frame.routineFile()));
        long key = ((long) routine << 32) | (atHome ? 0 : files().of(side, frame.file()) + 2L);
        if (!known.containsKey(key)) {
          known.put(key, new Passage(known.size(), sides, byLoop));
        }
        own[i] = known.get(key);
        own[i].add(side, rows.get(side).get(i));
      }
      all.add(own);
    }
    return all;
  }

  private List<Integer> identity(List<Key> keys, int side, Row row) {
    List<Integer> parts = new ArrayList<>(keys.size() + 2);
    for (Key key : keys) {
      parts.add(
          switch (key) {
            case TOTAL, LINE, LOOP -> 0;
            case ROUTINE -> routine(side, row);
            case FILE ->
                row.frame().file().isEmpty()
                    ? -2 - modules.of(side, row.module().path())
                    : files().of(side, row.frame().file());
            case MODULE -> modules.of(side, row.module().path());
            case ARRAY -> arrays.computeIfAbsent(row.array().role(), unseen -> arrays.size());
            case THREAD -> row.context().thread();
            case RANK -> sides.get(side).selection().rankOf(row.context());
            case PROCESS ->
                modules.of(
                    side,
                    sides.get(side).profile().processes().get(row.context().process()).program());
            default -> throw new IllegalArgumentException("samples have no " + key.word());
          });
    }
    return parts;
  }

  private int routine(int side, Row row) {
    return routines.of(side, row.frame(), row.module().path());
  }

  private FileNumbers files() {
    if (files == null) {
      files = new FileNumbers(sides, routines);
    }
    return files;
  }
}
