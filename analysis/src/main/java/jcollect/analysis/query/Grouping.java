package jcollect.analysis.query;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jcollect.analysis.naming.DataArray;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.SystemPaths;
import org.jspecify.annotations.Nullable;

/** Sums a dataset by some keys. */
public final class Grouping {
  private static final int[] FIRST_PLACE = {0};

  private final Dataset data;
  private final Profile profile;
  private final Inlining inlining;
  private final Set<String> apart = new HashSet<>();
  private final Predicate<Frame> wanted;
  private final boolean isOfAllRoutines;
  private final Map<String, String> filesFromRemarks = new HashMap<>();

  /** Takes the routine to keep to, or empty text for all. */
  public Grouping(Dataset data, Inlining inlining, String routine) {
    this.data = data;
    this.profile = data.profile();
    this.inlining = inlining;
    isOfAllRoutines = routine.isEmpty();
    this.wanted = routine.isEmpty() ? frame -> true : named(routine);
  }

  /**
   * Lets these routines of system headers, by full name, keep their counts where they are inlined.
   */
  public Grouping keepingApart(Set<String> routines) {
    apart.addAll(routines);
    return this;
  }

  private int choose(List<Frame> frames) {
    int chosen = inlining.choose(frames);
    for (int i = 0; i < chosen && !apart.isEmpty(); i++) {
      if (apart.contains(frames.get(i).fullName())) {
        return i;
      }
    }
    return chosen;
  }

  /** The routines with counts that a user's name means. */
  public Predicate<Frame> named(String routine) {
    return Routines.named(routine, sampledRoutines(), profile.build().aliases());
  }

  /** A frame of each routine that has counts, in its own code or in code that it inlines. */
  public List<Frame> sampledRoutines() {
    Map<String, Frame> routines = new LinkedHashMap<>();
    BitSet seen = new BitSet();
    for (int cell = 0; cell < data.cells(); cell++) {
      int index = profile.stacks().get(data.stack(cell)).location();
      if (!seen.get(index) && data.includes(data.context(cell))) {
        seen.set(index);
        chain(profile.locations().get(index))
            .forEach(
                frame -> routines.putIfAbsent(frame.fullName() + "\0" + frame.routine(), frame));
      }
    }
    return List.copyOf(routines.values());
  }

  /** The rows that have samples, in no set order. By thread, idle threads have rows too. */
  public List<Row> by(List<Key> keys) {
    if (keys.contains(Key.ARRAY) && profile.memory().objects().isEmpty()) {
      throw new UserError(
          "cannot group by array",
          "this profile has no addresses of data",
          "record with jcollect -arrays");
    }
    if (keys.contains(Key.RANK)) {
      data.selection().requireRanks();
    }
    List<Row> rows = new Sums(keys).addAll().rows;
    if (keys.contains(Key.THREAD) && Set.of(Key.THREAD, Key.PROCESS).containsAll(keys)) {
      addIdleThreads(rows);
    }
    if (keys.contains(Key.TOTAL) && rows.isEmpty()) {
      rows.add(empty(new Context(0, 0, 0)));
    }
    return rows;
  }

  /** The rows by line or by loop, and which of them each instruction counts toward. */
  public static final class Placed {
    private static final int[] NOWHERE = {};

    private final Sums sums;

    private Placed(Sums sums) {
      this.sums = sums;
    }

    public List<Row> rows() {
      return sums.rows;
    }

    /** For each row, the instructions that count toward it alone. */
    public IdentityHashMap<Row, BitSet> locationsByRow() {
      IdentityHashMap<Row, BitSet> all = new IdentityHashMap<>();
      for (int location = 0; location < sums.placesOfLocation.length; location++) {
        int[] places = rowsAt(location);
        if (places.length > 0 && places[0] >= 0) {
          all.computeIfAbsent(sums.byKey.get((long) places[0] << 32), row -> new BitSet())
              .set(location);
        }
      }
      return all;
    }

    /** Its own row, then those of the loops around that; none if it has no samples. */
    public int[] rowsAt(int location) {
      int[] places = sums.placesOfLocation[location];
      return places == null ? NOWHERE : places;
    }
  }

  /** Like {@link #by}, for a key of code and all routines: each place is then one row. */
  public Placed placed(Key key) {
    return new Placed(new Sums(List.of(key)).addAll());
  }

  /** The places that one routine's code in one file has been found at. */
  private record Recent(int module, Frame frame, IntObjectHashMap<int[]> placesByLine) {
    boolean has(int otherModule, Frame other) {
      return module == otherModule
          && frame.file().equals(other.file())
          && frame.routineFile().equals(other.routineFile())
          && frame.routine().equals(other.routine());
    }
  }

  /** The rows of one grouping, as they grow. */
  private final class Sums {
    final List<Key> keys;
    final boolean byLoop;
    final boolean byLine;
    final boolean byThread;
    final boolean byProcess;
    final boolean byRank;
    final boolean byArray;
    final boolean hasOnePlace;
    final Map<List<Object>, Integer> placesOnArrays = new HashMap<>();
    final List<Row> rows = new ArrayList<>();
    final LongObjectHashMap<Row> byKey = new LongObjectHashMap<>();
    final Map<List<Object>, Integer> numbers = new HashMap<>();
    final Map<String, Recent> recent = new HashMap<>();
    final List<Place> places = new ArrayList<>();
    final List<CodeModule> modules = new ArrayList<>();

    /** By location: its own place or -1, then those around it. */
    final int[][] placesOfLocation = new int[profile.locations().size()][];

    Sums(List<Key> keys) {
      this.keys = keys;
      byLoop = keys.contains(Key.LOOP);
      byArray = keys.contains(Key.ARRAY);
      byLine = byLoop || keys.contains(Key.LINE);
      byThread = keys.contains(Key.THREAD);
      byProcess = keys.contains(Key.PROCESS);
      byRank = keys.contains(Key.RANK);
      hasOnePlace =
          isOfAllRoutines && identity(keys, Frame.UNNAMED, new CodeModule("", "")).isEmpty();
    }

    Sums addAll() {
      for (int cell = 0; cell < data.cells(); cell++) {
        if (data.includes(data.context(cell))) {
          add(cell);
        }
      }
      return this;
    }

    private void add(int cell) {
      int location = profile.stacks().get(data.stack(cell)).location();
      if (hasOnePlace && !places.isEmpty()) {
        placesOfLocation[location] = FIRST_PLACE;
      } else if (placesOfLocation[location] == null) {
        placesOfLocation[location] = recall(profile.locations().get(location));
      }
      int thread = data.runs().representative(data.context(cell));
      for (int i = 0; i < placesOfLocation[location].length; i++) {
        if (placesOfLocation[location][i] >= 0) {
          Row row =
              row(
                  placesOfLocation[location][i],
                  thread,
                  byArray ? data.arrays().ofStack(data.stack(cell)) : null);
          if (i == 0) {
            data.add(cell, row.counts());
          }
          if (byLoop) {
            data.add(cell, row.inclusive());
          }
        }
      }
    }

    /** Most instructions share their place with one of the same routine that came before. */
    private int[] recall(Location location) {
      if (byLoop && location.frames().size() > 1) {
        return find(location);
      }
      Frame frame = frame(location);
      Recent known = recent.get(frame.fullName());
      if (known == null || !known.has(location.module(), frame)) {
        known = new Recent(location.module(), frame, new IntObjectHashMap<>());
        recent.put(frame.fullName(), known);
      }
      int line = byLoop ? frame.lineForLoops() : byLine ? frame.line() : 0;
      int[] found = known.placesByLine().get(line);
      if (found == null) {
        found = find(location);
        known.placesByLine().put(line, found);
      }
      return found;
    }

    private int[] find(Location location) {
      Place own =
          byLoop ? Place.byLoop(chain(location), data.outlines()) : Place.of(frame(location));
      int[] found = new int[1 + own.around().size()];
      for (int i = 0; i < found.length; i++) {
        Place place = i == 0 ? own : own.around().get(i - 1);
        found[i] = wanted.test(place.frame()) ? number(place, module(location)) : -1;
      }
      return found;
    }

    private int number(Place place, CodeModule module) {
      return numbers.computeIfAbsent(
          identity(keys, place.frame(), module),
          unseen -> {
            places.add(place);
            modules.add(module);
            return places.size() - 1;
          });
    }

    private Row row(int place, int thread, @Nullable DataArray array) {
      long number =
          array == null
              ? place
              : placesOnArrays.computeIfAbsent(
                  List.of(place, array), unseen -> placesOnArrays.size());
      Context context = profile.contexts().get(thread);
      long key =
          (number << 32)
              | (byThread
                  ? thread
                  : byProcess
                      ? context.process()
                      : byRank ? data.selection().rankOf(context) + 1 : 0);
      Row row = byKey.get(key);
      if (row == null) {
        Counts counts = data.newCounts();
        row =
            new Row(
                places.get(place).frame(),
                modules.get(place),
                context,
                counts,
                places.get(place).loop(),
                byLoop ? data.newCounts() : counts,
                array);
        byKey.put(key, row);
        rows.add(row);
      }
      return row;
    }
  }

  /** A thread that did nothing is the worst imbalance, so it must not vanish. */
  private void addIdleThreads(List<Row> rows) {
    Set<Context> present = Collections.newSetFromMap(new IdentityHashMap<>());
    BitSet processes = new BitSet();
    for (Row row : rows) {
      present.add(row.context());
      processes.set(row.context().process());
    }
    for (int i = 0; i < profile.contexts().size(); i++) {
      Context context = profile.contexts().get(i);
      if (processes.get(context.process())
          && !present.contains(context)
          && data.runs().representative(i) == i
          && data.includes(i)) {
        rows.add(empty(context));
      }
    }
  }

  private Row empty(Context context) {
    return new Row(Frame.UNNAMED, new CodeModule("", ""), context, data.newCounts());
  }

  private static List<Object> identity(List<Key> keys, Frame frame, CodeModule module) {
    List<Object> parts = new ArrayList<>();
    boolean byLine = keys.contains(Key.LINE) || keys.contains(Key.LOOP);
    if (keys.contains(Key.ROUTINE) || byLine) {
      Collections.addAll(
          parts, module.path(), frame.routine(), frame.fullName(), frame.routineFile());
    }
    if (byLine) {
      parts.add(keys.contains(Key.LOOP) && frame.line() == 0 ? -frame.column() : frame.line());
    }
    if (byLine || keys.contains(Key.FILE)) {
      Collections.addAll(parts, frame.file(), frame.file().isEmpty() ? module.path() : "");
    }
    if (keys.contains(Key.MODULE)) {
      parts.add(module.path());
    }
    return parts;
  }

  private CodeModule module(Location location) {
    return profile.modules().get(location.module());
  }

  /** The loop that an instruction counts toward: a frame at its line, which is 0 outside any. */
  public Frame loopOf(Location location) {
    return Place.byLoop(chain(location), data.outlines()).frame();
  }

  /** Whether a frame is of the routine that is kept to. */
  public boolean wants(Frame frame) {
    return wanted.test(frame);
  }

  /** The frame that an instruction counts toward, then those that it is inlined in. */
  public List<Frame> chain(Location location) {
    List<Frame> frames = location.frames();
    List<Frame> chain = new ArrayList<>(List.of(frame(location)));
    if (frames.size() > 1) {
      chain.addAll(frames.subList(choose(frames) + 1, frames.size()));
    }
    return chain;
  }

  /** Code with no known routine goes by its module's name, in brackets. */
  public Frame frame(Location location) {
    Frame frame =
        location.frames().isEmpty()
            ? Frame.UNNAMED
            : location.frames().get(choose(location.frames()));
    if (frame.kind() == FrameKind.UNNAMED) {
      String name = module(location).nameOfUnknownRoutine();
      return new Frame(name, name, "", frame.file(), frame.line(), frame.column());
    }
    if (!frame.file().isEmpty()
        || profile.build().remarks().isEmpty()
        || SystemPaths.isSystem(module(location).path())) {
      return frame;
    }
    String file = fileFromRemarks(frame.routine());
    return new Frame(frame.routine(), frame.fullName(), file, file, 0, 0);
  }

  /** With no line table, a routine is in the file where the compiler first speaks of it. */
  private String fileFromRemarks(String routine) {
    if (filesFromRemarks.isEmpty()) {
      profile
          .build()
          .remarks()
          .forEach(
              remark ->
                  filesFromRemarks.putIfAbsent(
                      remark.routine().toLowerCase(Locale.ROOT), remark.file()));
    }
    return filesFromRemarks.getOrDefault(
        routine.toLowerCase(Locale.ROOT),
        filesFromRemarks.getOrDefault(RoutineName.bare(routine), ""));
  }
}
