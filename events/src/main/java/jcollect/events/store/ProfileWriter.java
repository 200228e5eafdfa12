package jcollect.events.store;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.events.profile.Access;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Context;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.Location;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Remark;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.Run;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import org.jspecify.annotations.Nullable;

/**
 * Appends to a profile. Each {@code add} of a row that others refer to returns its index.
 *
 * <p>A write that fails is remembered, not thrown: a full disk stops the recording, never the
 * program. What was flushed before it opens as a partial profile.
 */
public final class ProfileWriter {
  private static final int FLUSH_AT_BYTES = 1 << 20;

  /** Newer versions of totals may take this much of the log, and a share of what samples take. */
  private static final int REPLACING_BYTES_A_FLUSH = 1024;

  private static final int REPLACING_SHARE = 4;

  private final OutputStream out;
  private final Map<ChunkType, Encoder> pending = new EnumMap<>(ChunkType.class);
  private final Map<ChunkType, Integer> counts = new EnumMap<>(ChunkType.class);
  private final Map<String, Integer> strings = new HashMap<>();
  private final Set<String> said = new HashSet<>();
  private final SampleBatch samples = new SampleBatch();
  private final LocationWeights weights;
  private final IntArrayList callers = new IntArrayList();
  private final LongIntHashMap stacksOnObjects = new LongIntHashMap();
  private final Map<SpanSite, IntIntHashMap> serialsBySite = new HashMap<>();
  private final LongHashSet spanCovers = new LongHashSet();
  private final Checkpoint checkpoint = new Checkpoint();
  private @Nullable Seekable file;
  private @Nullable PendingCounts pendingCounts;
  private long replacingAllowance;
  private int objects;
  private int spanTotals;
  private int firstMeasure;
  private boolean abandoned;
  private @Nullable Watcher watcher;
  private @Nullable IOException failure;

  /** Is told of each process and thread, with its index. */
  public interface Watcher {
    void added(int index, ProcessImage process);

    void added(int index, Context context);
  }

  /** Writes the start of the file at once, so that {@link #failure} tells whether it can. */
  public ProfileWriter(OutputStream out, Run run, List<Measure> measures, List<Metric> metrics) {
    this.out = out;
    weights = new LocationWeights(measures.size());
    try {
      Chunks.writeFileHeader(out);
    } catch (IOException e) {
      failure = e;
    }
    append(ChunkType.RUN, Rows.of(run));
    for (Measure measure : measures) {
      append(ChunkType.MEASURES, Rows.of(measure));
    }
    for (Metric metric : metrics) {
      append(ChunkType.METRICS, Rows.of(metric));
    }
    flush();
  }

  /** The file behind a stream, which may be replaced by a copy between two writes. */
  public interface Seekable {
    FileChannel channel() throws IOException;
  }

  /** Takes the file behind the stream. Without one, totals are appended whenever they change. */
  public void keepCheckpointsIn(Seekable seekable) {
    file = seekable;
  }

  public void watch(Watcher next) {
    watcher = next;
  }

  public int add(ProcessImage process) {
    int index = append(ChunkType.PROCESSES, Rows.of(process));
    if (watcher != null) {
      watcher.added(index, process);
    }
    return index;
  }

  public int add(Context context) {
    int index = append(ChunkType.CONTEXTS, Rows.of(context));
    if (watcher != null) {
      watcher.added(index, context);
    }
    return index;
  }

  public int add(CodeModule module) {
    return append(ChunkType.MODULES, Rows.of(module));
  }

  public int add(Location location) {
    return append(ChunkType.LOCATIONS, Rows.of(location, this::intern));
  }

  /** For a location whose name has only now become known. */
  public void replace(int index, Location location) {
    Encoder row = new Encoder();
    row.number(index);
    row.row(Rows.of(location, this::intern));
    append(ChunkType.LATE_NAMES, row);
  }

  public void add(RoutineAlias alias) {
    Encoder row = new Encoder();
    row.number(intern(alias.alias()));
    row.number(intern(alias.fullName()));
    append(ChunkType.ALIASES, row);
  }

  public int add(StackNode node) {
    weights.addStack(node.location());
    callers.add(node.caller());
    return append(ChunkType.STACKS, Rows.of(node));
  }

  public int add(DataObject object) {
    replace(objects, object);
    return objects++;
  }

  /** For an object that has grown. */
  public void replace(int index, DataObject object) {
    append(ChunkType.OBJECTS, MemoryRows.of(index, object));
  }

  /** The stack that is like another, but whose instruction touched an object. */
  public int onObject(int stack, int object) {
    long key = ((long) stack << 32) | object;
    if (!stacksOnObjects.containsKey(key)) {
      stacksOnObjects.put(
          key, add(new StackNode(callers.get(stack), weights.locationOf(stack), object)));
    }
    return stacksOnObjects.get(key);
  }

  public void add(Access access) {
    append(ChunkType.ACCESSES, MemoryRows.of(access));
  }

  public void add(SourceText source) {
    append(ChunkType.SOURCES, Rows.of(source));
  }

  public void add(Remark remark) {
    append(ChunkType.REMARKS, BuildRows.of(remark, false, this::intern));
  }

  public void withdraw(Remark remark) {
    append(ChunkType.REMARKS, BuildRows.of(remark, true, this::intern));
  }

  public void add(Compilation compilation) {
    append(ChunkType.COMPILATIONS, BuildRows.ofFile(compilation.file(), compilation.producer()));
  }

  public void add(MachineCode code) {
    append(ChunkType.CODE, BuildRows.of(code, this::intern));
  }

  /** Numbers a site by its kind and names, for the timeline and the roots of stacks. */
  public int add(SpanSite site) {
    return append(ChunkType.SPAN_SITES, SpanRows.of(site));
  }

  public void add(Span span) {
    append(ChunkType.SPANS, SpanRows.of(span));
  }

  /** Returns the serial number by which the total can be replaced or withdrawn. */
  public int add(SpanTotal total) {
    put(ChunkType.SPAN_TOTALS, spanTotals, true, SpanTotalRows.of(spanTotals, total, this::intern));
    return spanTotals++;
  }

  public void replace(int serial, SpanTotal total) {
    put(ChunkType.SPAN_TOTALS, serial, false, SpanTotalRows.of(serial, total, this::intern));
  }

  public void withdraw(int serial) {
    put(ChunkType.SPAN_TOTALS, serial, false, SpanTotalRows.withdrawal(serial));
  }

  /** Adds a total, or replaces the one that this method last got for its site and context. */
  public void update(SpanTotal total) {
    IntIntHashMap serials =
        serialsBySite.computeIfAbsent(total.site(), site -> new IntIntHashMap());
    if (serials.containsKey(total.context())) {
      replace(serials.get(total.context()), total);
    } else {
      serials.put(total.context(), add(total));
    }
  }

  public void add(SpanCover cover) {
    long key = SpanRows.key(cover.site(), cover.context());
    put(ChunkType.SPAN_COVERS, key, spanCovers.add(key), SpanRows.of(cover));
  }

  public void add(JobRank rank) {
    append(ChunkType.RANK, SpanTotalRows.of(rank));
  }

  /** A total's first row pays for its last, so that threads that have ended do not pile up. */
  private void put(ChunkType type, long key, boolean isFirst, Encoder row) {
    if (isFirst) {
      replacingAllowance += 2L * row.size();
      append(type, row);
    } else {
      checkpoint.put(type, key, row);
    }
  }

  public void addChecksum(String source, String md5) {
    append(ChunkType.CHECKSUMS, BuildRows.ofFile(source, md5));
  }

  public void add(Total total) {
    append(ChunkType.TOTALS, Rows.of(total, firstMeasure));
  }

  /** Stores a diagnostic, unless it is stored already. */
  public void add(Diagnostic diagnostic) {
    if (said.add(diagnostic.text())) {
      append(ChunkType.DIAGNOSTICS, Rows.of(diagnostic));
    }
  }

  public void addSample(
      int measure, int context, int stack, long timeMicros, long weight, int observations) {
    weights.add(firstMeasure + measure, stack, weight);
    samples.add(firstMeasure + measure, context, stack, timeMicros, weight, observations);
    if (samples.isFull()) {
      writePending();
    }
  }

  /** An exact count, which may be summed with earlier ones of its context and stack. */
  public void addCount(int measure, int context, int stack, long timeMicros, long count) {
    if (pendingCounts == null) {
      pendingCounts = new PendingCounts();
    }
    weights.add(firstMeasure + measure, stack, count);
    pendingCounts.add(firstMeasure + measure, context, stack, timeMicros, count);
    if (pendingCounts.isFull()) {
      flush();
    }
  }

  /** The {@linkplain SampleBatch#DEVIATIONS deviations} of an estimate that has been added. */
  public void addDeviations(
      int measure, int context, int stack, long timeMicros, long[] deviations) {
    Encoder row = new Encoder();
    row.numbers(firstMeasure + measure, context, stack, timeMicros);
    row.numbers(deviations);
    append(ChunkType.DEVIATIONS, row);
  }

  /** An engine numbers its measures from 0. This says where they start among the profile's. */
  public void numberMeasuresFrom(int first) {
    firstMeasure = first;
  }

  /** Makes one repetition of the processes and totals that were added since the last. */
  public void endRepetition(boolean simulated, Ending ending) {
    appendCounts();
    appendCheckpoint();
    append(ChunkType.REPETITIONS, Rows.ofRepetition(simulated, ending));
    flush();
  }

  public LocationWeights weights() {
    return weights;
  }

  /** Makes the file say all that has been added. */
  public void flush() {
    replacingAllowance += REPLACING_BYTES_A_FLUSH;
    if (file == null || replacingAllowance > 0) {
      appendCheckpoint();
    }
    if (pendingCounts != null && (file == null || pendingCounts.areDue())) {
      appendCounts();
    } else if (pendingCounts != null && pendingCounts.haveChanged()) {
      checkpoint.putSamples(pendingCounts.encode());
    }
    writePending();
    try {
      if (file != null && failure == null && !abandoned && !checkpoint.save(file.channel())) {
        appendCounts();
        appendCheckpoint();
        writePending();
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  private void appendCounts() {
    if (pendingCounts != null) {
      checkpoint.putSamples(List.of());
      writePending();
      for (Encoder payload : pendingCounts.drain()) {
        pending.put(ChunkType.SAMPLES, payload);
        writePending();
      }
    }
  }

  private void appendCheckpoint() {
    if (!checkpoint.isEmpty()) {
      checkpoint.drain(
          (type, row) -> {
            replacingAllowance -= row.size();
            append(type, row);
          });
    }
  }

  /** Each row comes after those that it refers to. */
  private void writePending() {
    if (samples.size() > 0) {
      Encoder columns = SampleColumns.encode(samples);
      pending.put(ChunkType.SAMPLES, columns);
      replacingAllowance += columns.size() / REPLACING_SHARE;
      samples.clear();
    }
    // Should memory run out here, no chunk is lost or written twice.
    for (ChunkType type : List.copyOf(pending.keySet())) {
      try {
        if (failure == null && !abandoned) {
          Chunks.write(out, type.tag(), requireNonNull(pending.get(type)).toArray());
        }
      } catch (IOException e) {
        failure = e;
      }
      pending.remove(type);
    }
  }

  /** Writes no more, so that the profile stays partial. */
  public void abandon() {
    abandoned = true;
  }

  /** Marks the profile as whole. */
  public void finish(Ending ending) {
    appendCounts();
    appendCheckpoint();
    append(ChunkType.END, Rows.of(ending));
    flush();
  }

  /** The first write that failed; nothing was written after it. */
  public Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  private int intern(String text) {
    Integer index = strings.get(text);
    if (index == null) {
      Encoder row = new Encoder();
      row.text(text);
      index = append(ChunkType.STRINGS, row);
      strings.put(text, index);
    }
    return index;
  }

  private int append(ChunkType type, Encoder row) {
    Encoder chunk = pending.get(type);
    if (chunk == null) {
      chunk = new Encoder();
      pending.put(type, chunk);
    }
    int index = counts.getOrDefault(type, 0);
    Integer count = index + 1; // Boxed first: a row must be counted if it is there.
    chunk.row(row);
    counts.put(type, count);
    if (chunk.size() >= FLUSH_AT_BYTES) {
      writePending();
    }
    return index;
  }
}
