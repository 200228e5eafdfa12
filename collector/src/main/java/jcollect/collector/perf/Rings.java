package jcollect.collector.perf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jcollect.collector.launch.Child;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Poll;
import jcollect.collector.machine.Machine;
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
  public record Size(int bytes, int wakeupBytes) {}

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

  void drainTo(ByteArrayOutputStream out) {
    for (Ring ring : rings) {
      ring.drainTo(out);
    }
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
