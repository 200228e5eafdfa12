package jcollect.collector.count;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.Optional;
import jcollect.collector.probe.SharedFile;

/**
 * One thread's counts, as the agent writes them: {@code CountFile} and {@code Node} in counters.h.
 */
final class CountFile implements AutoCloseable {
  /** A node is known by its offset. The root stands for no span. */
  static final int ROOT = 0;

  /** The kinds of annotations.h that are no spans, but the program's last word on pausing. */
  static final int SAID_PAUSE = 253;

  static final int SAID_RESUME = 254;

  private static final int SEQUENCE = 0;
  private static final int CURRENT = 1;
  private static final int NODE_BYTES = 2;
  private static final int NANOS_READING_OTHERS = 3;
  private static final int LAST = 8;
  private static final int NODES = 1024;
  private static final int MOST_NODE_BYTES = 8 << 20;

  private static final int PARENT = 1;
  private static final int KIND = 3;
  private static final int KEY = 4;
  private static final int NAME_LENGTH = 5;
  private static final int COUNTS = 6;

  private final SharedFile file;
  private final int words;

  /** The node that a thread's counts go to now, with all that it has. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Current(int node, long[] counts) {}

  /** Takes the length of a reading. */
  CountFile(Path path, int words) throws IOException {
    this.words = words;
    file = new SharedFile(path, 8 * NODES + MOST_NODE_BYTES);
  }

  /** The offset beyond the last node. */
  int end() {
    return (int) Math.max(next(ROOT), Math.min(file.acquire(NODE_BYTES), MOST_NODE_BYTES));
  }

  int next(int node) {
    return node + 8 * (COUNTS + words + (nameLength(node) + 7) / 8);
  }

  int parent(int node) {
    return (int) word(node, PARENT);
  }

  int kind(int node) {
    return (int) word(node, KIND);
  }

  long key(int node) {
    return word(node, KEY);
  }

  String name(int node) {
    return file.text(NODES + node / 8 + COUNTS + words, nameLength(node));
  }

  private int nameLength(int node) {
    return (int) word(node, NAME_LENGTH) & 0xff;
  }

  /** Grows whenever the node's counts change, and is odd meanwhile. */
  long version(int node) {
    return file.acquire(NODES + node / 8 + SEQUENCE);
  }

  /** A node's counts, which are of one moment if its version is even and the same afterwards. */
  long[] counts(int node) {
    long[] counts = new long[words];
    for (int i = 0; i < words; i++) {
      counts[i] = word(node, COUNTS + i);
    }
    VarHandle.acquireFence();
    return counts;
  }

  /**
   * Takes a reading of the thread's counters that was made just now. Returns nothing if the agent
   * has made a later one, or is making one: its own nodes then have those counts.
   */
  Optional<Current> current(long[] reading) {
    long sequence = file.acquire(SEQUENCE);
    long node = file.word(CURRENT);
    if (sequence % 2 != 0 || node < 0 || node >= end()) {
      return Optional.empty();
    }
    long[] counts = counts((int) node);
    boolean later = true;
    for (int i = 0; i < words; i++) {
      long since = reading[i] - file.word(LAST + i);
      later &= since >= 0;
      counts[i] += since;
    }
    VarHandle.acquireFence();
    return later && file.word(SEQUENCE) == sequence
        ? Optional.of(new Current((int) node, counts))
        : Optional.empty();
  }

  long nanosReadingOthers() {
    return file.word(NANOS_READING_OTHERS);
  }

  private long word(int node, int index) {
    return file.word(NODES + node / 8 + index);
  }

  @Override
  public void close() {
    file.closeAndDelete();
  }
}
