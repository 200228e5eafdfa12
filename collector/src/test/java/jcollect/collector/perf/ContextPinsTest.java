package jcollect.collector.perf;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jcollect.collector.linux.Libc;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.RecordDecoder;
import org.junit.jupiter.api.Test;

class ContextPinsTest {
  private final List<Integer> pinned = new ArrayList<>();

  private final Kernel kernel =
      new Kernel() {
        @Override
        public int openOn(int tid, PerfAttr attr, int cpu, int groupFd) {
          pinned.add(tid);
          return Libc.open(Libc.string("/dev/null"), Libc.O_RDONLY | Libc.O_CLOEXEC);
        }

        @Override
        public Reading read(int fd) {
          throw new AssertionError("a pin is never read");
        }
      };

  @Test
  void fourHundredThreadsArePinnedAtATimeAndAnExitMakesRoom() {
    ContextPins pins = new ContextPins(kernel, List.of(PerfAttr.dummy()));
    IntStream.rangeClosed(1, 401).forEach(pins::pin);
    assertEquals(400, pinned.size());
    ByteBuffer exit = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
    pins.notice(exit.putInt(0, RecordDecoder.PERF_RECORD_EXIT).putInt(16, 7), 0);
    pins.pin(500);
    pins.close();
    assertEquals(List.of(400, 500), pinned.subList(399, pinned.size()));
  }
}
