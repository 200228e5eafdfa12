package jcollect.collector.agent;

import com.carrotsearch.hppc.IntArrayList;
import java.io.IOException;
import java.nio.file.Path;
import jcollect.collector.probe.ProbeFolder;
import jcollect.collector.probe.SharedFile;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/** One thread's file, as the agent writes it: {@code Log} and {@code Site} in agent.h. */
@SuppressWarnings("EnumOrdinal") // Field mirrors a C structure.
final class ThreadLog implements AutoCloseable {
  /** The operations of timeline.h, and the states that stand in place of a site. */
  static final int ENTER = 0;

  static final int LEAVE = 1;
  static final int PAUSED = 0;

  static final int BLOCK_EVENTS = 1 << 13;
  static final int MAX_BLOCKS = 512;

  private static final int READY = 0;
  private static final int PID = 1;
  private static final int TID = 2;
  private static final int HEAD = 3;
  private static final int SITE_BYTES = 4;
  private static final int MISSED = 6;
  private static final int COST_PICOS = 7;
  private static final int MORE_BLOCKS = 8;
  private static final int TAIL = 16;
  private static final int BLOCK_OF = 512;
  private static final int FIRST_BLOCKS = 8;
  private static final int FIRST = BLOCK_OF + MAX_BLOCKS;
  private static final int SITES = FIRST + FIRST_BLOCKS * BLOCK_EVENTS;
  private static final int MORE = SITES + (16 << 20) / 8;
  private static final int FILE_BYTES = 8 * (MORE + (MAX_BLOCKS - FIRST_BLOCKS) * BLOCK_EVENTS);
  private static final int INDEX_BITS = 20;
  private static final int TIME_SHIFT = INDEX_BITS + 2;

  /** The words of a site, in order. */
  enum Field {
    SIZE,
    INDEX,
    KIND,
    KEY,
    NAME_LENGTH,
    CALLS,
    SUM,
    MIN,
    MAX,
    INSIDE,
    SELF,
    FIRST_START,
    LAST_END,
    SUM_OF_STARTS,
    SUM_OF_ENDS,
    NESTED,
    BYTES,
    ABANDONED,
    UNFINISHED,
    UNTIMED,
    STRAY,
    DROPPED,
    OPEN,
    OPEN_SINCE,
    IS_LISTED,
    NAME
  }

  final int pid;
  final int tid;
  final long createdNanos;
  private final SharedFile file;
  private final IntArrayList siteStarts = new IntArrayList();
  private int nextSite = SITES;
  private long head;
  private long tail;
  private int block;
  private long next;
  private long nowNanos;

  private ThreadLog(Path path, SharedFile file) {
    this.file = file;
    pid = (int) file.word(PID);
    tid = (int) file.word(TID);
    createdNanos = ProbeFolder.createdNanos(path);
  }

  /** Null while its thread is still making it. */
  static @Nullable ThreadLog open(Path path) throws IOException {
    if (path.toFile().length() < 8L * SITES) {
      return null;
    }
    SharedFile file = new SharedFile(path, FILE_BYTES);
    if (file.acquire(READY) == 0) {
      file.close();
      return null;
    }
    return new ThreadLog(path, file);
  }

  /** Sees the events that have come since the last time. */
  void refresh(long timeNanos) {
    head = Math.min(file.acquire(HEAD), tail + MAX_BLOCKS * BLOCK_EVENTS);
    fetch();
    nowNanos = timeNanos;
  }

  boolean hasEvent() {
    return tail < head;
  }

  /** An event has only the low bits of its time, which lies within half an hour of now. */
  long nextTime() {
    return nowNanos + (((next >>> TIME_SHIFT) - nowNanos) << TIME_SHIFT >> TIME_SHIFT);
  }

  long take() {
    long event = next;
    tail++;
    fetch();
    return event;
  }

  private void fetch() {
    int within = (int) tail & (BLOCK_EVENTS - 1);
    if (hasEvent() && within == 0) {
      file.release(TAIL, tail);
      int number =
          (int) file.word(BLOCK_OF + (int) (tail / BLOCK_EVENTS % MAX_BLOCKS)) & (MAX_BLOCKS - 1);
      block =
          number < FIRST_BLOCKS
              ? FIRST + number * BLOCK_EVENTS
              : MORE + (number - FIRST_BLOCKS) * BLOCK_EVENTS;
    }
    next = hasEvent() ? file.word(block + within) : 0;
  }

  /** The blocks by which its timeline has grown. */
  long moreBlocks() {
    return file.word(MORE_BLOCKS);
  }

  static int operation(long event) {
    return (int) (event >>> INDEX_BITS) & 3;
  }

  static int index(long event) {
    return (int) event & ((1 << INDEX_BITS) - 1);
  }

  int siteCount() {
    long end = Math.min(SITES + file.acquire(SITE_BYTES) / 8, MORE);
    while (nextSite < end) {
      siteStarts.add(nextSite);
      nextSite += (int) Math.max(Field.NAME.ordinal(), file.word(nextSite) / 8);
    }
    return siteStarts.size();
  }

  long get(int site, Field field) {
    return file.word(siteStarts.get(site) + field.ordinal());
  }

  String name(int site) {
    return file.text(
        siteStarts.get(site) + Field.NAME.ordinal(), (int) get(site, Field.NAME_LENGTH) & 0xff);
  }

  long missed() {
    return file.word(MISSED);
  }

  /** What has ended so far, with moments counted from the run's start. */
  SpanTotal total(int site, SpanSite named, long startNanos) {
    long calls = get(site, Field.CALLS);
    return SpanTotal.of(named, 0)
        .with(Amount.COUNT, calls)
        .with(Amount.SUM, get(site, Field.SUM))
        .with(Amount.MIN, get(site, Field.MIN))
        .with(Amount.MAX, get(site, Field.MAX))
        .with(Amount.INSIDE, get(site, Field.INSIDE))
        .with(Amount.SELF, get(site, Field.SELF))
        .with(Amount.NESTED, get(site, Field.NESTED))
        .with(Amount.BYTES, get(site, Field.BYTES))
        .with(Amount.ABANDONED, get(site, Field.ABANDONED))
        .with(Amount.UNFINISHED, get(site, Field.UNFINISHED))
        .with(Amount.UNTIMED, get(site, Field.UNTIMED))
        .with(Amount.STRAY, get(site, Field.STRAY))
        .with(Amount.UNMATCHED, get(site, Field.DROPPED))
        .with(Amount.COST, file.word(COST_PICOS))
        .with(Amount.FIRST_START, get(site, Field.FIRST_START) - startNanos)
        .with(Amount.LAST_END, get(site, Field.LAST_END) - startNanos)
        .with(Amount.SUM_OF_STARTS, get(site, Field.SUM_OF_STARTS) - calls * startNanos)
        .with(Amount.SUM_OF_ENDS, get(site, Field.SUM_OF_ENDS) - calls * startNanos);
  }

  @Override
  public void close() {
    file.closeAndDelete();
  }
}
