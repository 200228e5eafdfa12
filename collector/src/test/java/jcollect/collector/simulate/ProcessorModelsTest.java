package jcollect.collector.simulate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.collector.simulate.Replay.Reference;
import jcollect.events.catalog.ProcessorModel;
import jcollect.events.catalog.Processors;
import jcollect.events.profile.Cause;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each mechanism of the processors' models, on traces whose counts can be worked out on paper. */
class ProcessorModelsTest {
  private static final long BASE = 1L << 32;
  private static final Reference HUGE = new Reference('h', 0, 0, BASE, 1L << 30);

  private final List<Reference> trace = new ArrayList<>();
  private Map<String, Long> counts = Map.of();

  /** Adds accesses of 8 bytes by one instruction, to lines that are counted from BASE. */
  private void add(char kind, int place, int count, IntToLongFunction line) {
    for (int i = 0; i < count; i++) {
      trace.add(new Reference(kind, 0, place, BASE + 64 * line.applyAsLong(i), 8));
    }
  }

  private void play(String cpu, String cache) {
    counts = Replay.counts(Replay.processor(cpu, cache), trace);
  }

  private double count(String key) {
    return counts.getOrDefault(key, 0L);
  }

  /** Lines in random order, no two of which are near each other. */
  private static IntToLongFunction scattered(int count) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, new Random(1));
    return i -> 131L * order.get(i % count);
  }

  static Stream<String> models() {
    return Processors.models().stream().map(ProcessorModel::id);
  }

  @ParameterizedTest
  @MethodSource("models")
  void aStreamIsCoveredAndCheapAndAChaseIsNeither(String cpu) {
    trace.add(HUGE);
    add('r', 0, 4000, i -> 1_000_000 + i);
    add('d', 1, 4000, scattered(4000));
    play(cpu, "");
    assertEquals(4000, count("LLC_MISSES@0"), 4);
    assertEquals(4000, count("LLC_MISSES@1"), 4);
    assertTrue(
        count("LLC_EXPOSED_MISSES@0") < 200 && count("L1D_EXPOSED_MISSES@0") < 200, "" + counts);
    assertEquals(count("LLC_MISSES@1"), count("LLC_EXPOSED_MISSES@1"));
    var memory = Processors.modelNamed(cpu).speeds(false).levels().get(3);
    assertEquals(memory.latencyNanos(), count("MODEL_TIME@1") / 4000.0, 1);
    assertEquals(64 / memory.read(), count("MODEL_TIME@0") / 4000.0, 0.15 * 64 / memory.read());
  }

  @Test
  void missesThatNeedNothingOfEachOtherOverlapAsFarAsThereAreBuffers() {
    trace.add(HUGE);
    add('r', 0, 4000, scattered(4000));
    play("zen3", "");
    assertEquals(104.0 / 24, count("MODEL_TIME@0") / 4000.0, 0.2);
  }

  /** Most of this trace is not timed, but is charged at the rates of the stretches that are. */
  @Test
  void aLongRunCostsWhatAShortOneDoesForEachStep() {
    add('d', 0, 500_000, i -> i % 16);
    play("zen3", "");
    assertEquals(4 / 3.0, count("MODEL_TIME@0") / 500_000.0, 0.01);
  }

  /** A store hands its data to a load sooner than the cache does, but not for ever. */
  @Test
  void aChaseOverLinesThatWereOnceWrittenWaitsForTheCache() {
    add('w', 1, 16, i -> i);
    add('d', 0, 50_000, i -> i % 16);
    play("zen3", "");
    assertEquals(4 / 3.0, count("MODEL_TIME@0") / 50_000.0, 0.01);
  }

  /** Haswell stays within 4 KiB, and follows strides up to 2 KiB. The first two steps teach it. */
  @ParameterizedTest
  @CsvSource({
    "haswell, 8, 129",
    "haswell, 32, 513",
    "haswell, 33, 1024",
    "zen3, 8, 2",
    "zen3, 65, 2",
    "zen3, -65, 2",
    "zen3, 1025, 1024"
  })
  void stridesAreFollowedWithinTheirLimits(String cpu, int lines, int exposed) {
    trace.add(HUGE);
    add('r', 0, 1024, i -> (1 << 20) + (long) i * lines);
    play(cpu, "");
    assertEquals(exposed, count("LLC_EXPOSED_MISSES@0"), 4);
  }

  /** Beyond its 24 streams, Zen 3 still brings three lines with each one that it waits for. */
  @ParameterizedTest
  @CsvSource({"24, 24", "25, 400"})
  void onlySoManyStreamsAreFollowed(int streams, int exposed) {
    trace.add(HUGE);
    IntToLongFunction start = scattered(streams);
    add(
        'r',
        0,
        64 * streams,
        i -> 16 * start.applyAsLong(i) * start.applyAsLong(i) / 131 + i / streams);
    play("zen3", "");
    assertEquals(exposed, count("L1D_EXPOSED_MISSES@0"), 0.2 * exposed + 8);
  }

  @Test
  void intelsSecondLevelFetchesTheOtherLineOfAPair() {
    IntToLongFunction place = scattered(500);
    trace.add(HUGE);
    for (int i = 0; i < 500; i++) {
      long even = 2 * place.applyAsLong(i);
      add('r', 0, 1, unused -> even + 1);
      add('r', 1, 1, unused -> even);
    }
    play("haswell", "");
    assertEquals(
        List.of(500.0, 500.0, 0.0),
        List.of(count("L2_MISSES@1"), count("L1D_EXPOSED_MISSES@1"), count("L2_EXPOSED_MISSES@1")));
  }

  /** A line that came 600 misses too early has left L1D again, but not L2. */
  @ParameterizedTest
  @CsvSource({"p, 16, 0, 0", "P, 16, 2000, 0", "p, 600, 1488, 0"})
  void theProgramsOwnPrefetchCoversMissesAndLeavesTheirNumber(
      char kind, int ahead, int first, int last) {
    IntToLongFunction line = scattered(2000);
    trace.add(HUGE);
    for (int i = -ahead; i < 2000; i++) {
      int at = i;
      add(kind, 1, at + ahead < 2000 ? 1 : 0, unused -> line.applyAsLong(at + ahead));
      add('d', 0, at >= 0 ? 1 : 0, unused -> line.applyAsLong(at));
    }
    play("zen3", "");
    assertEquals(2000, count("L1D_MISSES@0"));
    assertEquals(0, count("L1D_REFS@1"));
    assertEquals(first, count("L1D_EXPOSED_MISSES@0"), 100);
    assertEquals(last, count("LLC_EXPOSED_MISSES@0"), 100);
    assertTrue(count("MODEL_TIME@0") < 2000 * 15, "" + counts);
  }

  /** In the second sweep every level is full, so a line leaves for each that comes. */
  @ParameterizedTest
  @CsvSource({
    "broadwell, r, 0, 0, 0", "broadwell, w, 1, 1, 1",
    "skylake-sp, r, 0, 1, 0", "skylake-sp, w, 1, 1, 1",
    "zen3, r, 0, 1, 0", "zen3, u, 1, 1, 1"
  })
  void eachLinkCarriesWhatItShould(String cpu, char kind, int first, int second, int last) {
    trace.add(HUGE);
    add(kind, 0, 65536, i -> i);
    add(kind, 1, 32768, i -> 65536 + i);
    play(cpu, "LLC=1M:16");
    assertEquals(32768, count("LLC_MISSES@1"), 8);
    assertEquals(32768 * first, count("L1D_WRITEBACKS@1"), 8);
    assertEquals(32768 * second, count("L2_WRITEBACKS@1"), 8);
    assertEquals(32768 * last, count("LLC_WRITEBACKS@1"), 8);
  }

  /** 1.25 MiB go round a last level of 1 MiB, behind an L2 of half that. */
  @ParameterizedTest
  @CsvSource({"zen3, '', 0", "zen3, 'L1D=32K:8,L2=512K:8,', 20480", "broadwell, '', 20480"})
  void aVictimCacheAddsItsRoomToL2s(String cpu, String inner, int misses) {
    trace.add(HUGE);
    add('r', 0, 4 * 20480, i -> i % 20480);
    add('r', 1, 20480, i -> i);
    play(cpu, inner + "LLC=1M:16");
    assertEquals(misses, count("LLC_MISSES@1"), 0.01 * misses);
  }

  /** Hits in L1D do not renew a line further out. */
  @ParameterizedTest
  @CsvSource({"zen3, true", "broadwell, true", "skylake-sp, false"})
  void anInclusiveLevelTakesItsVictimsOutOfL1d(String cpu, boolean missesAgain) {
    trace.add(HUGE);
    for (int i = 1; i < 60000; i++) {
      long line = i;
      add('r', 0, 1, unused -> line);
      add('r', 1, i % 16 == 1 ? 1 : 0, unused -> 0);
    }
    play(cpu, "LLC=1M:16");
    assertEquals(missesAgain, count("L1D_MISSES@1") > 1, "" + counts);
  }

  @Test
  void aNonTemporalStoreReadsNothingAndWritesEachLineOnce() {
    trace.add(HUGE);
    add('r', 0, 100, i -> i);
    add('n', 1, 8 * 100, i -> i / 8);
    add('r', 2, 100, i -> i);
    play("zen3", "");
    assertEquals(
        List.of(0.0, 100.0, 100.0),
        List.of(count("L1D_MISSES@1"), count("LLC_WRITEBACKS@1"), count("LLC_MISSES@2")));
    play("zen3", "L1D=32K:8,L2=512K:8,LLC=32M:16");
    assertEquals(0, count("LLC_WRITEBACKS@1") + count("L1D_MISSES@2"));
  }

  /**
   * Eight entries share a line of the page table. The 4,096 pages are twice what any TLB here has.
   */
  @Test
  void walksReadThroughTheCachesUnlessPagesAreHuge() {
    add('r', 0, 4096, i -> 65L * i);
    add('r', 1, 4096, i -> 65L * i);
    play("skylake-sp", "");
    assertEquals(4096, count("DTLB_MISSES@1"));
    assertEquals(4096 + 520, count("L1D_MISSES@1"), 2);
    play("zen3", "");
    assertEquals(List.of(4096.0, 8192.0), List.of(count("L1D_MISSES@1"), count("L2_REFS@1")));
    trace.add(0, HUGE);
    play("skylake-sp", "");
    assertEquals(List.of(9.0, 0.0), List.of(count("DTLB_MISSES@0"), count("DTLB_MISSES@1")));
  }

  /** The data fills 94% of L2. Some colours get more pages than there are ways. */
  @Test
  void smallPagesLieAnywhereAndSoConflictInACacheThatHasRoom() {
    add('r', 0, 2 * 15360, i -> i % 15360);
    add('r', 1, 15360, i -> i);
    play("skylake-sp", "");
    assertTrue(count("L2_MISSES@1") > 500 && count("L2_MISSES@1") < 12_000, "" + counts);
    trace.add(0, HUGE);
    play("skylake-sp", "");
    assertEquals(0, count("L2_MISSES@1"));
  }

  /** Two threads update their own counters in turn, 8 bytes apart or a line apart. */
  @ParameterizedTest
  @CsvSource({"zen3, 8, 1998", "haswell, 8, 1998", "zen3, 64, 0"})
  void falseSharingMissesOnEveryWrite(String cpu, int apart, int sharing) {
    for (int i = 0; i < 2000; i++) {
      trace.add(new Reference('u', i % 2, 0, BASE + (long) apart * (i % 2), 8));
    }
    play(cpu, "");
    assertEquals(sharing, count("SHARING_MISSES@0"));
    assertTrue(count("LLC_MISSES@0") <= 4, "" + counts);
    assertEquals(sharing > 0, count("MODEL_TIME@0") > 2000, "" + counts);
  }

  @Test
  void whatOneThreadHasReadTheOthersFindWithoutMemory() {
    trace.add(HUGE);
    for (int i = 0; i < 3000; i++) {
      trace.add(new Reference('r', i / 1000, i / 1000, BASE + 64L * (i % 1000), 8));
    }
    play("zen3", "");
    assertEquals(1000, count("L2_MISSES@2"), 2);
    assertEquals(0, count("LLC_MISSES@1") + count("LLC_MISSES@2"), 2);
  }

  @ParameterizedTest
  @CsvSource({"zen3, 1", "zen3, 3", "haswell, 3", "icelake, 1", "neoverse-v2, 3"})
  void explainingAndTuningChangeNoCountAndCausesAddUp(String cpu, int threads) {
    Random random = new Random(2);
    trace.add(new Reference('h', 0, 0, BASE, 4 << 20));
    for (int i = 0, thread = 0, at = 0; i < 60_000; i++) {
      thread = random.nextInt(50) == 0 ? random.nextInt(threads) : thread;
      at = random.nextInt(4) == 0 ? random.nextInt(1 << (12 + random.nextInt(15))) : at + 40;
      char kind = "rrrwwunRWpd".charAt(random.nextInt(11));
      trace.add(new Reference(kind, thread, random.nextInt(3), BASE + at, 1L << random.nextInt(6)));
    }
    SimulatedProcessor processor =
        Replay.processor(cpu, cpu.equals("haswell") ? "LLC=320K:20" : "");
    Map<String, Long> plain = Replay.counts(processor, trace);
    assertEquals(plain, Replay.counts(processor, trace, "untuned"));
    counts = Replay.counts(processor, trace, "explain");
    for (String level : Cause.LEVELS) {
      assertEquals(
          count(level + "_MISSES@0"),
          Cause.columns(level).stream().mapToDouble(column -> count(column + "@0")).sum());
    }
    plain.forEach(
        (key, count) ->
            assertEquals((double) count, count(key), key.startsWith("MODEL") ? 300 : 0, key));
  }
}
