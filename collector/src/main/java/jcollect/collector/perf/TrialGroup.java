package jcollect.collector.perf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.collector.linux.Libc;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.RecordDecoder;
import jcollect.readers.perf.SampleLayout;
import org.jspecify.annotations.Nullable;

/** A group of events on the calling thread, to see whether they open, count and sample. */
public final class TrialGroup implements AutoCloseable {
  private final Kernel kernel;
  private final IntArrayList fds = new IntArrayList();
  private @Nullable Ring ring;

  public TrialGroup(Kernel kernel) {
    this.kernel = kernel;
  }

  /** Returns 0, or the error number with which the kernel refused to add the event. */
  public int add(PerfAttr attr) {
    int fd =
        fds.isEmpty()
            ? kernel.open(attr.with(PerfAttr.DISABLED), Kernel.ANY_CPU, Kernel.NO_GROUP)
            : kernel.open(attr, Kernel.ANY_CPU, fds.get(0));
    if (fd >= 0) {
      fds.add(fd);
    }
    return Math.max(0, -fd);
  }

  /** Keeps the samples of the event that was added last. Returns false if no ring can be had. */
  public boolean keepSamples(int pages) {
    Optional<Ring> mapped = Ring.map(fds.get(fds.size() - 1), pages * Libc.getpagesize());
    ring = mapped.orElse(null);
    return mapped.isPresent();
  }

  /** Takes the samples so far, and returns the address of each one's instruction. */
  public long[] takeSamples() {
    LongArrayList addresses = new LongArrayList();
    for (Ring.Reader reader = ring == null ? null : ring.reader();
        reader != null && reader.peek();
        reader.drop()) {
      if (reader.bytes.getInt(reader.at) == RecordDecoder.PERF_RECORD_SAMPLE) {
        addresses.add(reader.bytes.getLong(reader.at + SampleLayout.IP_OFFSET));
      }
    }
    return addresses.toArray();
  }

  /** Counts during the work, and returns each event's reading since it was added. */
  public List<Reading> count(Runnable work) {
    Ioctl.setEnabled(fds.get(0), true);
    work.run();
    Ioctl.setEnabled(fds.get(0), false);
    List<Reading> readings = new ArrayList<>();
    for (int fd : fds.toArray()) {
      readings.add(kernel.read(fd));
    }
    return readings;
  }

  @Override
  public void close() {
    if (ring != null) {
      ring.unmap();
    }
    for (int fd : fds.toArray()) {
      Libc.close(fd);
    }
  }
}
