package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import java.util.OptionalLong;
import java.util.function.ToIntFunction;
import jcollect.events.profile.ModuleKind;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.RecordSink;
import jcollect.readers.perf.Sample;
import jcollect.readers.perf.SampleLayout;
import jcollect.readers.recording.FileIdentity;
import org.jspecify.annotations.Nullable;

/** Takes the decoded records of a recording, and gives each sample its events, thread and stack. */
final class Replay implements RecordSink {
  private static final int MAX_COUNTERS = 1 << 22;
  private static final int NO_DATA = Integer.MIN_VALUE;

  final Processes processes = new Processes();
  final Columns columns;
  final Losses losses = new Losses();
  final DataSources dataSources = new DataSources();
  private final DataAddresses data;
  private final Header header;
  private final Places places;
  private final KernelSymbols kernel;
  private final @Nullable Callers callers;
  private final Destination to;
  private final LongLongHashMap lastReadings = new LongLongHashMap();
  private final DeferredStacks deferred = new DeferredStacks();

  /** The present sample's columns, each followed by its weight there. */
  private final LongArrayList weights = new LongArrayList();

  private long firstNanos;
  private long samples;

  Replay(
      Header header,
      Places places,
      KernelSymbols kernel,
      @Nullable Callers callers,
      Columns columns,
      DataAddresses data,
      Destination to) {
    this.data = data;
    this.header = header;
    this.places = places;
    this.kernel = kernel;
    this.callers = callers;
    this.columns = columns;
    this.to = to;
  }

  long samples() {
    return samples;
  }

  /** The time of the first sample, from which all others count. */
  OptionalLong firstNanos() {
    return firstNanos == 0 ? OptionalLong.empty() : OptionalLong.of(firstNanos);
  }

  @Override
  public void sample(Sample sample) {
    firstNanos = samples++ == 0 ? sample.timeNanos() : firstNanos;
    Processes.Image image = processes.of(sample.pid());
    int found = places.find(image.space, sample.cpuMode(), sample.address());
    int leaf = found == Places.UNMAPPED ? places.unknown() : found;
    int object =
        sample.dataAddress() == 0 ? NO_DATA : data.objectOf(sample, image.space, image.data);
    int context = processes.context(image, sample.tid());
    long micros = Math.max(0, sample.timeNanos() - firstNanos) / 1000;
    weigh(sample);
    long cookie = Callers.cookie(sample);
    if (callers == null) {
      add(weights, context, places.root(leaf), object, micros);
    } else if (cookie == 0) {
      add(weights, context, callers.stack(sample, image.space, leaf), object, micros);
    } else {
      ToIntFunction<long[]> stack = callers.deferredStack(sample, image.space, leaf);
      LongArrayList held = new LongArrayList(weights);
      deferred.hold(
          sample.tid(),
          cookie,
          chain -> add(held, context, stack.applyAsInt(chain), object, micros));
    }
    if (sample.dataSource() != 0) {
      dataSources.add(sample.dataSource(), sample.period());
    }
  }

  @Override
  public void deferredChain(long cookie, long[] chain) {
    deferred.arrived(cookie, chain);
  }

  /** Adds the samples that still wait for their callers. */
  void finish() {
    losses.userStacks = deferred.finish();
  }

  private void weigh(Sample sample) {
    weights.elementsCount = 0;
    int event = sample.layout().measure();
    if (sample.counters() == 0) {
      weigh(event, sample.period());
    }
    for (int i = 0; i < sample.counters(); i++) {
      SampleLayout member = header.layoutById.get(sample.counterId(i));
      long gained = member == null ? 0 : gain(sample, i);
      if (member != null && gained > 0) {
        weigh(member.measure(), gained);
      }
    }
    if (sample.latency() > 0) {
      weights.add(columns.latencyOf(event), Math.multiplyExact(sample.latency(), sample.period()));
    }
  }

  private void weigh(int event, long weight) {
    weights.add(columns.of(event), weight);
    if (columns.sumOf(event) >= 0) {
      weights.add(columns.sumOf(event), weight);
    }
  }

  private void add(LongArrayList pairs, int context, int stack, int object, long micros) {
    int node = object == NO_DATA ? stack : places.onObject(stack, object);
    for (int i = 0; i < pairs.size(); i += 2) {
      to.addSample((int) pairs.get(i), context, node, micros, pairs.get(i + 1), 1);
    }
  }

  /**
   * A counter that is read with a sample gives its count so far; an inherited one, that thread's.
   */
  private long gain(Sample sample, int counter) {
    boolean inherited = header.attrs.get(sample.layout().measure()).has(PerfAttr.INHERIT);
    long key = sample.counterId(counter) ^ (inherited ? (long) sample.tid() << 40 : 0);
    if (lastReadings.size() > MAX_COUNTERS) {
      throw new Damaged("it reads over " + MAX_COUNTERS + " counters");
    }
    return sample.counterValue(counter) - lastReadings.put(key, sample.counterValue(counter));
  }

  @Override
  public void mapped(int pid, long start, long length, long fileOffset, FileIdentity file) {
    processes.map(pid, start, length, fileOffset, places.code(file, pid, false));
  }

  @Override
  public void dataMapped(int pid, long start, long length, long fileOffset, String name) {
    processes.mapData(
        pid,
        start,
        length,
        fileOffset,
        places.code(
            ModuleKind.of(name) == ModuleKind.FILE
                ? FileIdentity.of(name, "", 0)
                : FileIdentity.special(name),
            0,
            false));
  }

  @Override
  public void kernelMapped(long start, long length, long reference, String name, String buildId) {
    String module = kernel.moduleName(name, reference, buildId);
    // perf gives the kernel a length that may wrap around, or none.
    long reach =
        ModuleKind.of(module) == ModuleKind.KERNEL
                && Long.compareUnsigned(start + length, start) <= 0
            ? -1 - start
            : length;
    places.kernel.map(start, reach, 0, places.code(FileIdentity.special(module), 0, true));
  }

  @Override
  public void execed(int pid, String shortName) {
    processes.exec(pid, shortName, true);
  }

  @Override
  public void named(int pid, int tid, String shortName) {
    if (pid == tid && header.attrs.stream().noneMatch(attr -> attr.has(PerfAttr.COMM_EXEC))) {
      processes.exec(pid, shortName, false);
    } else {
      processes.name(pid, tid, shortName);
    }
  }

  @Override
  public void forked(int pid, int tid, int parentPid) {
    processes.fork(pid, tid, parentPid);
  }

  @Override
  public void exited(int pid, int tid) {
    processes.exit(pid, tid);
  }

  @Override
  public void lost(long records) {
    losses.records += (double) Math.max(0, records);
  }

  @Override
  public void unknownSample() {
    losses.strays++;
  }

  @Override
  public void throttled(int measure) {
    losses.throttles.merge(header.attrs.get(measure).name(), 1L, Long::sum);
  }
}
