package jcollect.collector.arrays;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import jcollect.collector.probe.SharedFile;

/** The ring through which all processes report their blocks, read in order of time. */
public final class HeapRing implements AutoCloseable {
  /** The words of {@code Ring} and {@code Event} in heap.c. */
  private static final int HEAD = 0;

  private static final int LOST = 1;
  private static final int TAIL = 8;
  private static final int EVENT_WORDS = 24;
  private static final int MAX_CALLS = 18;
  private static final int EVENTS = 1 << 16;
  private static final int BYTES = 8 * EVENT_WORDS * (1 + EVENTS);

  /** A process may be killed between taking a place and filling it. */
  private static final long PATIENCE_NANOS = 2_000_000_000L;

  private final SharedFile ring;
  private final PriorityQueue<HeapEvent> waiting =
      new PriorityQueue<>(Comparator.comparingLong(HeapEvent::timeNanos));
  private final Set<Long> takenEarly = new HashSet<>();
  private long tail;
  private long tailMovedNanos;
  private long lastLoss;
  private long lastRoundNanos;

  HeapRing(Path folder) throws IOException {
    ring = SharedFile.create(folder.resolve("heap"), BYTES);
  }

  /** Takes what has been published, which is all that a sample up to this time can depend on. */
  public void beginRound(long nowNanos) {
    long head = Math.min(ring.acquire(HEAD), tail + EVENTS);
    for (long place = tail; place < head; place++) {
      int at = EVENT_WORDS * (1 + (int) (place % EVENTS));
      boolean ready = ring.acquire(at) == place + 1;
      if (ready && !takenEarly.remove(place)) {
        read(at).ifPresent(waiting::add);
      }
      if (place == tail
          && (ready || (tailMovedNanos != 0 && nowNanos - tailMovedNanos > PATIENCE_NANOS))) {
        tail++;
        tailMovedNanos = nowNanos;
      } else if (ready) {
        takenEarly.add(place);
      }
    }
    tailMovedNanos = tail == head ? nowNanos : tailMovedNanos;
    ring.release(TAIL, tail);
    long loss = ring.acquire(LOST);
    if (loss != lastLoss) {
      // It began no earlier than the last event that found room.
      long began =
          waiting.stream()
              .mapToLong(HeapEvent::timeNanos)
              .filter(time -> time < loss)
              .max()
              .orElse(lastRoundNanos);
      for (long time : new long[] {began + 1, loss}) {
        waiting.add(new HeapEvent(HeapEvent.Kind.LOST, time, 0, 0, 0, 0, List.of()));
      }
    }
    lastLoss = loss;
    lastRoundNanos = nowNanos;
  }

  public void advanceTo(long timeNanos, Consumer<HeapEvent> events) {
    while (!waiting.isEmpty() && waiting.element().timeNanos() <= timeNanos) {
      events.accept(waiting.remove());
    }
  }

  /** The program can write anything here. */
  @SuppressWarnings("EnumOrdinal") // Kind mirrors a C enum.
  private Optional<HeapEvent> read(int at) {
    long ids = ring.word(at + 4);
    int kind = (int) ring.word(at + 5);
    long depth = ring.word(at + 5) >>> 32;
    if (kind <= 0 || kind >= HeapEvent.Kind.values().length || depth > MAX_CALLS) {
      return Optional.empty();
    }
    List<Long> calls = new ArrayList<>();
    for (int i = 0; i < depth; i++) {
      calls.add(ring.word(at + 6 + i));
    }
    return Optional.of(
        new HeapEvent(
            HeapEvent.Kind.values()[kind],
            ring.word(at + 1),
            (int) ids,
            (int) (ids >>> 32),
            ring.word(at + 2),
            ring.word(at + 3),
            calls));
  }

  @Override
  public void close() {
    ring.close();
  }
}
