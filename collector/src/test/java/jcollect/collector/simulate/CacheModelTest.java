package jcollect.collector.simulate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import jcollect.collector.simulate.Replay.Level;
import jcollect.collector.simulate.Replay.Reference;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Cause;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** The cache model on replayed traces, against counts on paper and a naive model. */
class CacheModelTest {
  private static final long BASE = 1 << 20;

  /** Four sets of two ways, in front of 32 lines and 256. */
  private static final List<Level> SMALL =
      List.of(new Level("L1D", 4, 2, 6), new Level("L2", 8, 4, 6), new Level("LLC", 16, 16, 6));

  private static List<Reference> sweeps(int passes, int steps, int stride, int bytes) {
    List<Reference> trace = new ArrayList<>();
    for (int i = 0; i < passes * steps; i++) {
      trace.add(new Reference(0, 0, BASE + (long) (i % steps) * stride, bytes, false));
    }
    return trace;
  }

  private static void assertCounts(String expected, List<Reference> trace) {
    Map<String, Long> counts = Replay.counts(SMALL, trace, true);
    assertEquals("{" + expected + "}", counts.toString().replace("@0", ""));
  }

  @Test
  void wholeLinesThatComeRoundTooLateAreCapacityMisses() {
    assertCounts(
        "INST_RETIRED=384, L1D_CAPACITY=32, L1D_COLD=16, L1D_MISSES=48, L1D_REFS=384, L2_COLD=16,"
            + " L2_MISSES=16, LLC_COLD=16, LLC_MISSES=16",
        sweeps(3, 128, 8, 8));
  }

  @Test
  void linesThatLeaveMostlyUnusedAreStrideMisses() {
    assertCounts(
        "INST_RETIRED=48, L1D_COLD=16, L1D_MISSES=48, L1D_REFS=48, L1D_STRIDE=32, L2_COLD=16,"
            + " L2_MISSES=16, LLC_COLD=16, LLC_MISSES=16",
        sweeps(3, 16, 64, 8));
  }

  @Test
  void threeLinesInOneSetOfTwoWaysConflict() {
    assertCounts(
        "INST_RETIRED=30, L1D_COLD=3, L1D_CONFLICT=27, L1D_MISSES=30, L1D_REFS=30, L2_COLD=3,"
            + " L2_MISSES=3, LLC_COLD=3, LLC_MISSES=3",
        sweeps(10, 3, 256, 8));
  }

  @Test
  void anAccessOverSeveralLinesIsOneMiss() {
    assertCounts(
        "INST_RETIRED=2, L1D_COLD=1, L1D_MISSES=1, L1D_REFS=2, L2_COLD=1, L2_MISSES=1, LLC_COLD=1,"
            + " LLC_MISSES=1",
        sweeps(2, 1, 0, 200));
  }

  @Test
  void anAccessThatAMaskSwitchedOffIsNoReference() {
    for (boolean explains : List.of(false, true)) {
      assertEquals(
          Map.of("INST_RETIRED@0", 1L),
          Replay.counts(SMALL, List.of(new Reference(0, 0, 0, 8, false)), explains));
    }
  }

  @Test
  void theLogHasAColumnForAllThatTheCatalogueCallsSimulated() {
    List<String> columns =
        Replay.log(SMALL, sweeps(1, 1, 0, 8), false).stream()
            .filter(record -> record.kind() == LogRecord.Kind.COLUMN)
            .map(record -> record.textAfter(0))
            .toList();
    List<String> wanted = new ArrayList<>();
    Cause.LEVELS.forEach(level -> wanted.addAll(Cause.columns(level)));
    StandardEvent.all().stream()
        .filter(StandardEvent::canBeSimulated)
        .forEach(event -> wanted.add(event.simulatedCounter()));
    assertEquals(Set.copyOf(wanted), Set.copyOf(columns));
  }

  @Property(tries = 60, shrinking = ShrinkingMode.OFF)
  void anyTraceInAnyGeometryCountsAsANaiveModelDoes(@ForAll long seed) {
    Random random = new Random(seed);
    int shift = random.nextBoolean() ? 6 : 5 + random.nextInt(3);
    List<Level> levels = new ArrayList<>();
    for (String name : List.of("L1D", "L2", "LLC", "DTLB")) {
      if (levels.isEmpty() || random.nextInt(name.equals("DTLB") ? 2 : 6) > 0) {
        int ways = 1 + random.nextInt(8 * (1 + levels.size()));
        levels.add(new Level(name, 1 + random.nextInt(9), ways, name.equals("DTLB") ? 12 : shift));
      }
    }
    int threads = List.of(1, 3, 70).get(random.nextInt(3));
    assertAgreement(levels, walk(random, 2000, threads, 1 << (10 + random.nextInt(7))));
  }

  /** Long enough for the ideal caches to run out of times, and to be compacted. */
  @Test
  void aFewBusyLinesDoNotAgeTheOthers() {
    Random random = new Random(1);
    List<Reference> trace = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      trace.addAll(walk(random, 500, 2, 1 << 12));
      trace.addAll(sweeps(18_000, 3, 256, 8));
    }
    assertAgreement(SMALL, trace);
  }

  /** Short steps and jumps, with accesses that now and then span lines. */
  private static List<Reference> walk(Random random, int length, int threads, int bytes) {
    List<Reference> trace = new ArrayList<>();
    for (int i = 0, thread = 0, offset = 0; i < length; i++) {
      thread = random.nextInt(20) == 0 ? random.nextInt(threads) : thread;
      offset = random.nextInt(3) == 0 ? random.nextInt(bytes) : (offset + 24) % bytes;
      int size = List.of(1, 8, 8, 32, 160).get(random.nextInt(5));
      trace.add(new Reference(thread, random.nextInt(4), BASE + offset, size, false));
    }
    return trace;
  }

  private static void assertAgreement(List<Level> levels, List<Reference> trace) {
    Naive naive = new Naive(levels);
    trace.forEach(naive::play);
    Map<String, Long> explained = new TreeMap<>();
    Replay.counts(levels, trace, true)
        .forEach(
            (key, count) -> explained.merge(key.replace("STRIDE", "CAPACITY"), count, Long::sum));
    assertEquals(naive.counts, explained);
    assertTrue(naive.counts.keySet().removeIf(key -> key.matches(".*(COLD|CONFLICT|CAPACITY).*")));
    assertEquals(naive.counts, Replay.counts(levels, trace, false));
  }

  /** The definitions, as the manual gives them. It does not tell stride from capacity. */
  private static final class Naive {
    final Map<String, Long> counts = new TreeMap<>();
    private final Map<String, Level> levels = new HashMap<>();
    private final Map<String, LinkedHashSet<Long>> sets = new HashMap<>();
    private final Set<String> known = new HashSet<>();

    Naive(List<Level> given) {
      given.forEach(level -> levels.put(level.name(), level));
    }

    void play(Reference reference) {
      Set<String> counted = new HashSet<>(List.of("INST_RETIRED", "L1D_REFS"));
      for (String first : List.of("L1D", "DTLB")) {
        Level level = levels.get(first);
        long last = reference.address() + reference.bytes() - 1;
        for (long at = reference.address(); level != null && at <= last; ) {
          long line = at >> level.lineShift();
          if (first.equals("L1D")) {
            fetch(reference.thread(), line, counted);
          } else if (!hits(
              first + reference.thread() + "/" + line % level.sets(), level.ways(), line)) {
            counted.add("DTLB_MISSES");
          }
          at = (line + 1) << level.lineShift();
        }
      }
      counted.forEach(name -> counts.merge(name + "@" + reference.place(), 1L, Long::sum));
    }

    private void fetch(int thread, long line, Set<String> counted) {
      boolean newToThread = known.add(thread + "/" + line);
      boolean newToProcess = known.add("/" + line);
      for (String name : Cause.LEVELS) {
        Level level = levels.get(name);
        if (level == null) {
          if (name.equals("L2")) {
            counted.add("L2_MISSES"); // What reaches the last level.
          }
          continue;
        }
        String cache = name.equals("LLC") ? name : name + " " + thread;
        boolean idealHit = hits(cache, level.sets() * level.ways(), line);
        if (hits(cache + "/" + line % level.sets(), level.ways(), line)) {
          return;
        }
        boolean cold = name.equals("LLC") ? newToProcess : newToThread;
        if (counted.add(name + "_MISSES")) {
          counted.add(name + (cold ? "_COLD" : idealHit ? "_CONFLICT" : "_CAPACITY"));
        }
      }
    }

    private boolean hits(String name, int ways, long line) {
      LinkedHashSet<Long> set = sets.computeIfAbsent(name, unused -> new LinkedHashSet<>());
      boolean hit = set.remove(line);
      set.add(line);
      if (set.size() > ways) {
        set.remove(set.iterator().next());
      }
      return hit;
    }
  }
}
