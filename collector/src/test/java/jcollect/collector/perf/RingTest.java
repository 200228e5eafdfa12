package jcollect.collector.perf;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.perf.RecordDecoder;
import jcollect.readers.perf.RecordSink;
import jcollect.readers.perf.RecordSorter;
import jcollect.readers.perf.Sample;
import jcollect.readers.perf.SampleLayout;
import org.junit.jupiter.api.Test;

class RingTest {
  private static final int PAGE = 4096;

  private final List<String> heard = new ArrayList<>();

  private static byte[] sample(long time, long period) {
    ByteBuffer record = ByteBuffer.allocate(48).order(ByteOrder.nativeOrder());
    record.putInt(9).putShort((short) 2).putShort((short) 48);
    return record
        .putLong(77)
        .putLong(0x1000)
        .putInt(5)
        .putInt(6)
        .putLong(time)
        .putLong(period)
        .array();
  }

  private RecordDecoder decoder() {
    LongObjectHashMap<SampleLayout> layouts = new LongObjectHashMap<>();
    layouts.put(
        77, new SampleLayout(3, SampleLayout.BASIC_FIELDS | SampleLayout.PERF_SAMPLE_PERIOD, 0));
    Object sink =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {RecordSink.class},
            (proxy, method, arguments) ->
                method.isDefault() && !method.getName().equals("lostSamples")
                    ? java.lang.reflect.InvocationHandler.invokeDefault(proxy, method, arguments)
                    : heard.add(
                        method.getName()
                            + Arrays.toString(
                                arguments[0] instanceof Sample s
                                    ? new Object[] {
                                      s.layout().measure(),
                                      s.pid(),
                                      s.tid(),
                                      s.timeNanos(),
                                      s.address(),
                                      s.cpuMode() != Sample.PERF_RECORD_MISC_USER,
                                      s.period()
                                    }
                                    : arguments)));
    return new RecordDecoder(layouts, (RecordSink) sink);
  }

  private static void round(RecordSorter sorter, boolean last, byte[]... records) {
    for (byte[] record : records) {
      ByteBuffer bytes = ByteBuffer.wrap(record).order(ByteOrder.nativeOrder());
      sorter.add(bytes, 0, bytes.getInt(0), record.length);
    }
    sorter.endRound(last);
  }

  @Test
  void recordWrappingTheRingEndIsReassembled() {
    ByteBuffer memory = ByteBuffer.allocate(2 * PAGE).order(ByteOrder.nativeOrder());
    byte[] record = sample(1, 2);
    long tail = 7L * PAGE - 16;
    memory.put(2 * PAGE - 16, record, 0, 16).put(PAGE, record, 16, 32);
    memory.putLong(Ring.DATA_TAIL, tail).putLong(Ring.DATA_HEAD, tail + 48);
    Ring.Reader reader = new Ring(memory, PAGE).reader();
    assertTrue(reader.peek());
    assertEquals(ByteBuffer.wrap(record), reader.bytes.slice(reader.at, record.length));
    reader.drop();
    assertEquals(tail + 48, memory.getLong(Ring.DATA_TAIL));
  }

  @Test
  void aRingRemembersThatItMayHaveBeenFull() {
    ByteBuffer memory = ByteBuffer.allocate(2 * PAGE).order(ByteOrder.nativeOrder());
    Ring ring = new Ring(memory, PAGE);
    List<Boolean> crowded = new ArrayList<>();
    for (int records : new int[] {20, 20, 60, 2}) {
      for (int i = 0; i < records; i++) {
        put(memory, sample(1, 1));
      }
      for (Ring.Reader reader = ring.reader(); reader.peek(); ) {
        reader.drop();
      }
      crowded.add(ring.wasCrowded());
    }
    assertEquals(List.of(false, false, true, true), crowded);
  }

  private static void put(ByteBuffer ring, byte[] record) {
    long head = ring.getLong(Ring.DATA_HEAD);
    for (int i = 0; i < record.length; i++) {
      ring.put(PAGE + (int) ((head + i) % PAGE), record[i]);
    }
    ring.putLong(Ring.DATA_HEAD, head + record.length);
  }

  @Test
  void ringsAreMergedUpToTheRoundsStartOrByAClockThatIsAheadOfOurs() {
    long start = System.nanoTime() - 1000;
    long ahead = start + 86_400_000_000_000L;
    List<Ring> rings = new ArrayList<>();
    for (long[] times : new long[][] {{start - 3, start, start + 1}, {start - 2, ahead}}) {
      ByteBuffer memory = ByteBuffer.allocate(2 * PAGE).order(ByteOrder.nativeOrder());
      Arrays.stream(times).forEach(time -> put(memory, sample(time, 1)));
      rings.add(new Ring(memory, PAGE));
    }
    List<Long> seen = new ArrayList<>();
    new RingMerger(rings, decoder()).visitUntil(start, (bytes, at, time) -> seen.add(time));
    assertEquals(List.of(start - 3, start - 2, start, ahead), seen);
  }

  @Test
  void aRecordThatArrivesARoundLateStillComesInOrder() {
    RecordSorter sorter = new RecordSorter(decoder());
    round(sorter, false, sample(30, 1), sample(10, 1));
    assertEquals(List.of(), heard);
    round(sorter, false, sample(40, 1), sample(20, 1));
    assertEquals(3, heard.size());
    round(sorter, true, sample(35, 1));
    assertEquals(
        Stream.of(10, 20, 30, 35, 40)
            .map(time -> "sample[3, 5, 6, " + time + ", 4096, false, 1]")
            .toList(),
        heard);
  }

  @Test
  void lossesAndThrottlesAreReportedAndNewerRecordsSkipped() {
    round(
        new RecordSorter(decoder()),
        true,
        other(2, 77, 12),
        other(83, 0, 0),
        other(5, 0, 77),
        other(13, 9, 0));
    assertEquals(List.of("lost[12]", "throttled[3]", "lostSamples[3, 9]"), heard);
  }

  /** The sources are those that arch/x86/events/amd/ibs.c makes: an operation, then a level. */
  @Test
  void ofIbsSamplesOnlyUserLoadsThatMissedAreKept() {
    long load = 2;
    long hit = 2 << 5;
    assertEquals(
        List.of(true, true, false, false, false, false, false),
        List.of(
            isKept(2, load | hit | 0x20 << 5),
            isKept(2, load | hit | 0x80 << 5),
            isKept(2, load | hit | 0x08 << 5),
            isKept(2, load | hit | 0x10 << 5),
            isKept(2, 4 | hit | 0x20 << 5),
            isKept(2, 1),
            isKept(1, load | hit | 0x80 << 5)));
  }

  private static boolean isKept(int cpuMode, long source) {
    ByteBuffer record = ByteBuffer.wrap(sample(1, source)).order(ByteOrder.nativeOrder());
    LongObjectHashMap<SampleLayout> layouts = new LongObjectHashMap<>();
    layouts.put(
        77, new SampleLayout(0, SampleLayout.BASIC_FIELDS | SampleLayout.PERF_SAMPLE_DATA_SRC, 1));
    boolean[] kept = new boolean[1];
    Object sink =
        Proxy.newProxyInstance(
            RingTest.class.getClassLoader(),
            new Class<?>[] {RecordSink.class},
            (proxy, method, arguments) -> kept[0] = ((Sample) arguments[0]).isWanted());
    new RecordDecoder(layouts, (RecordSink) sink).decode(record.putShort(4, (short) cpuMode), 0);
    return kept[0];
  }

  private static byte[] other(int type, long first, long second) {
    ByteBuffer record = ByteBuffer.allocate(48).order(ByteOrder.nativeOrder());
    record.putInt(type).putShort((short) 0).putShort((short) 48).putLong(first).putLong(second);
    return record.putLong(0).putLong(1).putLong(77).array();
  }

  @Test
  void aNewMappingSplitsTheOneBeneathIt() {
    AddressSpace<String> space = new AddressSpace<>();
    space.map(0x1000, 0x3000, 0x100, "old");
    AddressSpace<String> forked = space.copy();
    space.map(0x2000, 0x1000, 0, "new");
    assertEquals("old", space.find(0x1fff).code());
    assertEquals("new", space.find(0x2000).code());
    assertEquals(0x2100, space.find(0x3000).fileOffsetOf(0x3000));
    assertNull(space.find(0x4000));
    assertEquals("old", forked.find(0x2000).code());
  }
}
