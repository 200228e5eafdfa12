package jcollect.collector.perf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jcollect.collector.launch.Child;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Poll;
import jcollect.collector.machine.Machine;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Unit;
import jcollect.readers.perf.PerfAttr;

/**
 * A recording's rings. Inherited events cannot share one across processors, so each processor has
 * its own. They belong to idle events on a thread of ours, and so can be had, or missed, while the
 * run is still being planned.
 */
public final class Rings implements AutoCloseable {
  /** Much less than what did not fit, since other collectors are evidently short too. */
  private static final int SHRINK = 4;

  private final BitSet cpus;
  private final int bytes;
  private final IntIntHashMap ownerByCpu = new IntIntHashMap();
  private final List<Ring> rings = new ArrayList<>();

  /**
   * What a sampler would like.
   *
   * @param bytes a power of two
   * @param wakeupBytes how much may gather before the reader is woken, at the most
   */
  public record Size(int bytes, int wakeupBytes) {
    private static final int SAMPLE_BYTES = 48;
    private static final long RATE_OF_A_FIXED_PERIOD_HZ = 100_000;
    private static final int SMALLEST_BYTES = 128 << 10;
    private static final int LARGEST_BYTES = 2 << 20;
    private static final int SMALLEST_DETAILED_BYTES = 512 << 10;
    private static final int LARGEST_WITH_STACKS_BYTES = 8 << 20;
    private static final int ALL_WITH_STACKS_BYTES = 128 << 20;

    /** Stacks beyond the copy are read when a sample is, so that should be soon. */
    private static final int DETAILED_WAKEUP_BYTES = 256 << 10;

    /** Room for about a second of samples that hold one instruction each. */
    public static Size plain(List<Measure> measures) {
      long samplesPerSecond = 0;
      for (Measure measure : measures) {
        samplesPerSecond +=
            measure.unit() == Unit.NANOSECONDS
                ? 1_000_000_000 / measure.period()
                : measure.period() == 0 ? measure.frequencyHz() : RATE_OF_A_FIXED_PERIOD_HZ;
      }
      long bytes = Long.highestOneBit(2 * samplesPerSecond * SAMPLE_BYTES);
      return new Size(
          (int) Math.max(SMALLEST_BYTES, Math.min(LARGEST_BYTES, bytes)), Integer.MAX_VALUE);
    }

    /** Room for context switches or stacks too, on each of so many processors. */
    public static Size detailed(List<Measure> measures, boolean stacks, int cpus) {
      int bytes =
          stacks
              ? Math.min(
                  LARGEST_WITH_STACKS_BYTES, Integer.highestOneBit(ALL_WITH_STACKS_BYTES / cpus))
              : plain(measures).bytes();
      return new Size(Math.max(SMALLEST_DETAILED_BYTES, bytes), DETAILED_WAKEUP_BYTES);
    }
  }

  private Rings(BitSet cpus, int bytes) {
    this.cpus = cpus;
    this.bytes = bytes;
  }

  /** Returns nothing if locked memory does not stretch to a page for each processor. */
  public static Optional<Rings> reserve(
      Kernel kernel, Machine machine, RingBudget budget, Size wanted) {
    Child.raiseDescriptorLimit();
    int page = Libc.getpagesize();
    int bytes =
        (int)
            Math.max(
                page, Math.min(wanted.bytes(), Long.highestOneBit(budget.bytesPerRing() - page)));
    while (true) {
      Rings rings = new Rings(budget.cpus(), bytes);
      if (rings.map(kernel, machine, Math.min(bytes / 4, wanted.wakeupBytes()))) {
        return Optional.of(rings);
      }
      rings.close();
      if (bytes == page) {
        return Optional.empty();
      }
      bytes = Math.max(page, bytes / SHRINK);
    }
  }

  private boolean map(Kernel kernel, Machine machine, int wakeupBytes) {
    PerfAttr attr = PerfAttr.dummy().sampled(1).with(PerfAttr.DISABLED).wakingAt(wakeupBytes);
    for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
      int fd = kernel.open(attr, cpu, Kernel.NO_GROUP);
      if (fd < 0) {
        close();
        throw Refusal.of(-fd, attr, machine).asError("cannot follow the command's processes");
      }
      ownerByCpu.put(cpu, fd);
      Optional<Ring> ring = Ring.map(fd, bytes);
      if (ring.isEmpty()) {
        return false;
      }
      rings.add(ring.get());
    }
    return true;
  }

  /** The processors on which anything is seen. */
  BitSet cpus() {
    return (BitSet) cpus.clone();
  }

  /** The room in each. */
  int bytes() {
    return bytes;
  }

  /** Sends an event's records to its processor's ring. Returns 0, or the error number negated. */
  int connect(int fd, int cpu) {
    return Ioctl.setOutput(fd, ownerByCpu.get(cpu));
  }

  /** Wakes when a ring needs emptying, or another descriptor stirs. */
  Poll poll(int... otherFds) {
    IntArrayList fds = IntArrayList.from(otherFds);
    fds.addAll(ownerByCpu.values());
    return new Poll(fds.toArray());
  }

  boolean mayHaveFilled() {
    for (Ring ring : rings) {
      if (ring.wasCrowded()) {
        return true;
      }
    }
    return false;
  }

  List<Ring> all() {
    return rings;
  }

  @Override
  public void close() {
    rings.forEach(Ring::unmap);
    for (int fd : ownerByCpu.values().toArray()) {
      Libc.close(fd);
    }
    rings.clear();
    ownerByCpu.clear();
  }
}
