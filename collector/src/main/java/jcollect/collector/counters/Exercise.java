package jcollect.collector.counters;

import java.nio.ByteBuffer;
import jcollect.collector.linux.Pages;
import jcollect.events.base.UserError;

/** Work that moves every common counter: it computes, branches by chance, and misses the caches. */
final class Exercise {
  private static final int LINE_BYTES = 64;
  private static final int BRIEF_BYTES = 1 << 20;
  private static final int THOROUGH_BYTES = 64 << 20;
  private static final int BRIEF_STEPS = 10_000;
  private static final int THOROUGH_STEPS = 200_000;

  /** Keeps the compiler from dropping the work. */
  @SuppressWarnings("unused")
  private static volatile double result;

  private Exercise() {}

  /** A millisecond or so. Running cold, the JVM's own code misses every level as well. */
  static void brief() {
    walk(ByteBuffer.allocate(BRIEF_BYTES), BRIEF_STEPS);
  }

  /** For a counter that stayed at 0, before it is called dead. */
  static void thorough() {
    try (Pages pages = new Pages(THOROUGH_BYTES)) {
      pages.preferHugePages(true);
      walk(pages.bytes(), THOROUGH_STEPS);
    } catch (UserError noRoom) {
      brief();
    }
  }

  private static void walk(ByteBuffer memory, int steps) {
    long state = 1;
    double sum = 0;
    for (int step = 0; step < steps; step++) {
      state = state * 6364136223846793005L + 1;
      int at = (int) (state >>> 34) & (memory.capacity() - LINE_BYTES);
      memory.put(at, (byte) step);
      sum = state < 0 ? sum * 0.5 + memory.get(at ^ LINE_BYTES) : sum + 1.25;
    }
    result = sum;
  }
}
