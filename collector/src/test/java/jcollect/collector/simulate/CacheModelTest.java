package jcollect.collector.simulate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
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
  private static final SimulatedProcessor SMALL =
      Replay.processor("zen3", "L1D=512:2,L2=2K:4,LLC=16K:16,DTLB=16:4");

  private static List<Reference> sweeps(int passes, int steps, int stride, int bytes) {
    List<Reference> trace = new ArrayList<>();
    for (int i = 0; i < passes * steps; i++) {
      trace.add(new Reference('r', 0, 0, BASE + (long) (i % steps) * stride, bytes));
    }
    return trace;
  }

  private static void assertCounts(String expected, List<Reference> trace) {
    Map<String, Long> counts = Replay.counts(SMALL, trace, "explain");
    counts.keySet().removeIf(key -> key.matches("(MODEL_|DTLB|L2_REFS|.*EXPOSED).*"));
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
    for (String option : List.of("untuned", "explain")) {
      assertEquals(
          Map.of("INST_RETIRED@0", 1L),
          Replay.counts(SMALL, List.of(new Reference('r', 0, 0, 0, 8)), option));
    }
  }

  @Test
  void theLogHasAColumnForAllThatTheCatalogueCallsSimulated() {
    List<String> columns =
        Replay.log(SMALL, sweeps(1, 1, 0, 8)).stream()
            .filter(record -> record.kind() == LogRecord.Kind.COLUMN)
            .map(record -> record.textAfter(0))
            .toList();
    List<String> wanted = new ArrayList<>(List.of("TURNS", "UNSURE"));
    Cause.LEVELS.forEach(level -> wanted.addAll(Cause.columns(level)));
    StandardEvent.all().stream()
        .filter(StandardEvent::canBeSimulated)
        .forEach(event -> wanted.add(event.simulatedCounter()));
    assertEquals(Set.copyOf(wanted), Set.copyOf(columns));
  }

  @Property(tries = 60, shrinking = ShrinkingMode.OFF)
  void anyTraceInAnyGeometryCountsAsANaiveModelDoes(@ForAll long seed) {
    Random random = new Random(seed);
    int lineBytes = random.nextBoolean() ? 64 : 32 << random.nextInt(3);
    StringBuilder cache = new StringBuilder("LINE=" + lineBytes);
    int lines = 0;
    int privateLines = 0;
    for (String name : Cause.LEVELS) {
      int ways = 1 + random.nextInt(name.equals("L1D") ? 8 : 40);
      boolean absent = name.equals("L2") && random.nextInt(6) == 0;
      lines = absent ? lines : (lines / ways + 1 + random.nextInt(9)) * ways;
      privateLines = name.equals("LLC") ? privateLines : lines;
      cache.append("," + name + "=" + (absent ? "none" : lines * lineBytes + ":" + ways));
    }
    int tlbWays = 1 + random.nextInt(8);
    cache.append(",DTLB=" + tlbWays * (1 + random.nextInt(3)) + ":" + tlbWays);
    int threads = List.of(1, 3, 70).get(random.nextInt(3));
    // The model remembers only so many lines that other threads have taken.
    boolean writes = random.nextBoolean();
    int bytes =
        writes && threads > 1 ? 2 * privateLines * lineBytes - 160 : 1 << (10 + random.nextInt(8));
    assertAgreement(
        Replay.processor(random.nextBoolean() ? "zen3" : "haswell", cache.toString()),
        walk(random, 2000, threads, Math.max(1, bytes), writes && bytes > 0));
  }

  /** Long enough for the ideal caches to run out of times, and to be compacted. */
  @Test
  void aFewBusyLinesDoNotAgeTheOthers() {
    Random random = new Random(1);
    List<Reference> trace = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      trace.addAll(walk(random, 500, 2, 1 << 12, false));
      trace.addAll(sweeps(18_000, 3, 256, 8));
    }
    assertAgreement(SMALL, trace);
  }

  /** Short steps and jumps, with accesses that now and then span lines. */
  private static List<Reference> walk(
      Random random, int length, int threads, int bytes, boolean writes) {
    List<Reference> trace = new ArrayList<>();
    for (int i = 0, thread = 0, offset = 0; i < length; i++) {
      thread = random.nextInt(20) == 0 ? random.nextInt(threads) : thread;
      offset = random.nextInt(3) == 0 ? random.nextInt(bytes) : (offset + 24) % bytes;
      int size = List.of(1, 8, 8, 32, 160).get(random.nextInt(5));
      char kind = writes && random.nextInt(3) == 0 ? 'w' : 'r';
      trace.add(new Reference(kind, thread, random.nextInt(4), BASE + offset, size));
    }
    return trace;
  }

  private static void assertAgreement(SimulatedProcessor processor, List<Reference> trace) {
    NaiveCaches naive = new NaiveCaches(processor.geometry());
    trace.forEach(naive::play);
    assertEquals(naive.counts, comparable(Replay.counts(processor, trace, "explain")));
    assertTrue(
        naive
            .counts
            .keySet()
            .removeIf(key -> key.matches(".*_(COLD|CONFLICT|CAPACITY|SHARING)@.*")));
    assertEquals(naive.counts, comparable(Replay.counts(processor, trace)));
  }

  private static Map<String, Long> comparable(Map<String, Long> counts) {
    Map<String, Long> kept = new TreeMap<>();
    counts.forEach((key, count) -> kept.merge(key.replace("STRIDE", "CAPACITY"), count, Long::sum));
    kept.keySet().removeIf(key -> key.matches("(MODEL_|.*EXPOSED).*"));
    return kept;
  }
}
