package jcollect.collector.perf;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import jcollect.collector.launch.Child;
import jcollect.collector.linux.Poll;
import jcollect.events.base.Threads;
import jcollect.readers.perf.RecordDecoder;

/**
 * A thread that does nothing but empty the rings, so that reading a large binary's debug
 * information, or a slow disk, loses no samples. If its backlog fills, the kernel drops samples and
 * says so: memory stays bounded.
 */
final class Drain {
  private static final int ROUND_MILLIS = 100;
  private static final int BACKLOG_BYTES = 32 << 20;

  private final BlockingQueue<Round> rounds = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(BACKLOG_BYTES);
  private final FutureTask<Boolean> task;
  private volatile boolean stopped;

  /** The records that all rings held at one visit. */
  static final class Round {
    final byte[] records;
    final boolean last;

    Round(byte[] records, boolean last) {
      this.records = records;
      this.last = last;
    }

    int cost() {
      return Math.min(records.length + 64, BACKLOG_BYTES);
    }
  }

  Drain(OpenEvents events, Child child) {
    task = new FutureTask<>(() -> run(events, child), true);
    Threads.start("drain", task);
  }

  /** Waits for the next round. */
  Round next() {
    Round round = Threads.next(rounds, task);
    room.release(round.cost());
    return round;
  }

  /** Returns once the rings are no longer touched, and throws what the thread threw. */
  void stop() {
    stopped = true;
    room.release(BACKLOG_BYTES);
    Threads.result(task);
  }

  private void run(OpenEvents events, Child child) {
    Poll poll = events.rings.poll(child.endDescriptor());
    ByteArrayOutputStream records = new ByteArrayOutputStream();
    try {
      while (!stopped && !child.hasEnded()) {
        poll.await(Math.min(ROUND_MILLIS, events.steer()));
        events.rings.drainTo(records);
        Round round = new Round(records.toByteArray(), false);
        records.reset();
        if (events.needsRecords()) {
          ByteBuffer bytes = ByteBuffer.wrap(round.records).order(ByteOrder.nativeOrder());
          for (int at = 0; at < round.records.length; at += RecordDecoder.size(bytes, at)) {
            events.notice(bytes, at);
          }
        }
        room.acquireUninterruptibly(round.cost());
        rounds.add(round);
      }
      events.disable(); // Processes that outlive the command would go on counting.
      events.rings.drainTo(records);
    } finally {
      rounds.add(new Round(records.toByteArray(), true));
    }
  }
}
