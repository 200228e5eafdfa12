package jcollect.collector.perf;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.PriorityQueue;
import jcollect.readers.perf.RecordDecoder;

/**
 * Visits the records of all rings in order of time, where they lie: with stacks, copying them out
 * would cost more than unwinding them.
 *
 * <p>Only records older than the start of the round are taken. Whatever such a record depends on,
 * such as the mapping of its code, was written before it, and so is in its ring already.
 */
final class RingMerger {
  private final List<Ring.Reader> readers;
  private final RecordDecoder decoder;

  /** Takes one record, which is valid until it returns. */
  interface Visitor {
    void visit(ByteBuffer bytes, int at, long timeNanos);
  }

  RingMerger(List<Ring> rings, RecordDecoder decoder) {
    readers = rings.stream().map(Ring::reader).toList();
    this.decoder = decoder;
  }

  void visitUntil(long roundStartNanos, Visitor visitor) {
    PriorityQueue<Ring.Reader> due =
        new PriorityQueue<>((a, b) -> Long.compare(a.timeNanos, b.timeNanos));
    for (Ring.Reader reader : readers) {
      offer(due, reader, roundStartNanos);
    }
    while (!due.isEmpty()) {
      Ring.Reader reader = due.remove();
      visitor.visit(reader.bytes, reader.at, reader.timeNanos);
      reader.drop();
      offer(due, reader, roundStartNanos);
    }
  }

  private void offer(PriorityQueue<Ring.Reader> due, Ring.Reader reader, long limitNanos) {
    if (reader.peek()) {
      reader.timeNanos = decoder.time(reader.bytes, reader.at);
      // In a time namespace our clock may lag the kernel's, whose records would then never be due.
      if (reader.timeNanos <= limitNanos || reader.timeNanos > System.nanoTime()) {
        due.add(reader);
      }
    }
  }
}
