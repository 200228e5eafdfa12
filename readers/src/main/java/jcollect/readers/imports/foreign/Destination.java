package jcollect.readers.imports.foreign;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongLongCursor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Run;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.StackNode;
import jcollect.events.store.ProfileWriter;
import org.jspecify.annotations.Nullable;

/**
 * The profile that an importer writes. Samples go through {@link #addSample}, and may come before
 * the rows that they refer to, or before {@link #begin}: a report takes them as they come, and a
 * file gets them last.
 */
public final class Destination implements AutoCloseable {
  private static final int SPOOLED_ROW_BYTES = 32;

  private final OutputStream out;
  private final @Nullable Consumer<SampleBatch> reader;
  private final Environment environment;
  private final SampleBatch batch = new SampleBatch();
  private final List<Diagnostic> early = new ArrayList<>();
  private final LongLongHashMap weights = new LongLongHashMap();
  private final Map<String, Integer> modules = new HashMap<>();
  private final LongIntHashMap stacks = new LongIntHashMap();
  private Consumer<ProfileWriter> lastRows = none -> {};
  private long[] totals = new long[0];
  private @Nullable FileChannel spool;
  private @Nullable ProfileWriter writer;

  /** With a reader, the samples go to it, and the output gets only their sums by stack. */
  public Destination(
      OutputStream out, @Nullable Consumer<SampleBatch> reader, Environment environment) {
    this.out = out;
    this.reader = reader;
    this.environment = environment;
  }

  /** Returns the writer of all but the samples and the ending. */
  public ProfileWriter begin(Run run, List<Measure> measures, List<Metric> metrics) {
    ProfileWriter begun = new ProfileWriter(out, run, measures, metrics);
    early.forEach(begun::add);
    writer = begun;
    return begun;
  }

  /** Adds a process whose threads the file does not tell apart, and returns its one context. */
  public int addProcess(int pid, String program) {
    ProfileWriter to = requireNonNull(writer);
    int process =
        to.add(new ProcessImage(pid, program.isEmpty() ? CodeModule.UNKNOWN : program, true));
    return to.add(new Context(process, 0, Context.UNKNOWN_ID));
  }

  /** The index of a module that has no build ID. It is added at its first use. */
  public int module(String path) {
    return modules.computeIfAbsent(
        path, unseen -> requireNonNull(writer).add(new CodeModule(path, "")));
  }

  /** Likewise of the stack in which a caller's reaches a location. */
  public int stack(int caller, int location) {
    long key = ((long) caller << 32) | location;
    if (!stacks.containsKey(key)) {
      stacks.put(key, requireNonNull(writer).add(new StackNode(caller, location)));
    }
    return stacks.get(key);
  }

  public int stackCount() {
    return stacks.size();
  }

  /** May be called at any time before {@link #finish}. */
  public void add(Diagnostic diagnostic) {
    if (writer == null) {
      early.add(diagnostic);
    } else {
      writer.add(diagnostic);
    }
  }

  /** Throws {@link ArithmeticException} if the weight is negative, or its sum passes 63 bits. */
  public void addSample(
      int measure, int context, int stack, long timeMicros, long weight, int observations) {
    if (measure >= totals.length) {
      totals = Arrays.copyOf(totals, measure + 1);
    }
    if (weight < 0 || totals[measure] + weight < 0) {
      throw new ArithmeticException("a count passes 63 bits");
    }
    totals[measure] += weight;
    batch.add(measure, context, stack, timeMicros, weight, observations);
    if (batch.isFull()) {
      passOn();
    }
  }

  /** Once every stack is written, lets the writer know the weights of the samples so far. */
  public void settle() throws IOException {
    passOn();
    ProfileWriter to = requireNonNull(writer);
    for (LongLongCursor sum : weights) {
      to.addSample((int) (sum.key >>> 32), 0, (int) sum.key, 0, sum.value, 0);
    }
    weights.clear();
    if (spool != null) {
      ByteBuffer rows = ByteBuffer.allocate(SampleBatch.CAPACITY * SPOOLED_ROW_BYTES);
      spool.position(0);
      while (spool.read(rows) > 0) {
        rows.flip();
        while (rows.remaining() >= SPOOLED_ROW_BYTES) {
          to.addSample(
              rows.getInt(),
              rows.getInt(),
              rows.getInt(),
              rows.getLong(),
              rows.getLong(),
              rows.getInt());
        }
        rows.compact();
      }
      spool.truncate(0);
    }
  }

  /** Has more rows written after the importer's own. */
  public void beforeFinishing(Consumer<ProfileWriter> rows) {
    lastRows = rows;
  }

  /** Marks the profile as whole. */
  public void finish(Ending ending) throws IOException {
    settle();
    ProfileWriter to = requireNonNull(writer);
    lastRows.accept(to);
    to.finish(ending);
    if (to.failure().isPresent()) {
      throw new UserError(
          "cannot write the profile", to.failure().get(), "send it somewhere with room");
    }
  }

  private void passOn() {
    if (reader != null) {
      for (int row = 0; row < batch.size(); row++) {
        weights.addTo(((long) batch.measure(row) << 32) | batch.stack(row), batch.weight(row));
      }
      reader.accept(batch);
    } else if (batch.size() > 0) {
      spool();
    }
    batch.clear();
  }

  private void spool() {
    ByteBuffer rows = ByteBuffer.allocate(batch.size() * SPOOLED_ROW_BYTES);
    for (int row = 0; row < batch.size(); row++) {
      rows.putInt(batch.measure(row)).putInt(batch.context(row)).putInt(batch.stack(row));
      rows.putLong(batch.timeMicros(row))
          .putLong(batch.weight(row))
          .putInt(batch.observations(row));
    }
    try {
      FileChannel file = spool == null ? Input.temporaryFile(environment) : spool;
      spool = file;
      Channels.newOutputStream(file).write(rows.array());
    } catch (IOException e) {
      throw new UserError("cannot write a temporary file", e, "set TMPDIR to a folder with room");
    }
  }

  @Override
  public void close() throws IOException {
    if (spool != null) {
      spool.close();
    }
  }
}
