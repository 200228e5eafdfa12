package jcollect.collector.simulate;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;
import jcollect.events.base.OsText;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Location;
import jcollect.events.profile.SpanSite;
import jcollect.readers.recording.FileIdentity;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/** Reads one process image's log as it grows. {@code output.c} describes the records. */
final class SimulatorLog {
  /** Indexes into a row of counts; each level's misses follow, in the order of the levels. */
  static final int EXECUTIONS = 0;

  static final int REFERENCES = 1;
  static final int MISSES = 2;

  private static final int PROCESS = 1;
  private static final int MODULE = 2;
  private static final int THREAD = 3;
  private static final int TIME = 4;
  private static final int COUNTS = 5;
  private static final int ILLEGAL = 6;
  private static final int LONG_DOUBLE = 7;
  private static final int END = 8;
  private static final int NODE = 9;
  private static final int PATH = 10;
  private static final int UNBALANCED = 11;
  private static final int TOO_MANY = 12;
  private static final int PAUSE = 13;
  private static final int BLOCK_BYTES = 1 << 20;

  private final Path file;
  private final Recording recording;
  private final Screening screening;
  private final int[] columns;
  private final long startNanos;
  private final SimulatedData data;
  private final Map<Long, MappedCode> modules = new HashMap<>();
  private final LongIntHashMap contextByThread = new LongIntHashMap();
  private @Nullable SimulatedPaths paths;
  private long position;
  private int pid;
  private int process;
  private String program = "";
  private long timeMicros;
  private boolean ended;

  /** Takes, for each measure, its index in a row of counts. */
  SimulatorLog(
      Path file,
      Recording recording,
      Screening screening,
      int[] columns,
      int lineBytes,
      long startNanos) {
    data = new SimulatedData(recording, this, lineBytes);
    this.file = file;
    this.recording = recording;
    this.screening = screening;
    this.columns = columns;
    this.startNanos = startNanos;
  }

  String program() {
    return program;
  }

  /** Whether the last record said that every count has been written. */
  boolean isWhole() {
    return ended;
  }

  boolean isRunning() {
    return pid == 0 || Files.exists(Path.of("/proc/" + pid));
  }

  /** Records what is new, and returns how many instructions that is. */
  long readMore() throws IOException {
    long instructions = 0;
    try (FileChannel channel = FileChannel.open(file)) {
      while (position < channel.size()) {
        int size = (int) Math.min(BLOCK_BYTES, channel.size() - position);
        ByteBuffer block = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        channel.read(block, position);
        block.flip();
        int at = 0;
        while (at + 8 <= block.limit()
            && length(block, at) > 0
            && at + length(block, at) <= block.limit()) {
          instructions += take(block, at);
          at += length(block, at);
        }
        if (at == 0) {
          break; // The rest of a record is yet to be written.
        }
        position += at;
      }
    }
    return instructions;
  }

  private static int length(ByteBuffer block, int at) {
    return 8 * (block.getInt(at) >>> 8);
  }

  private long take(ByteBuffer block, int at) {
    int kind = block.get(at);
    ended = kind == END;
    switch (kind) {
      case PROCESS -> {
        pid = (int) field(block, at, 0);
        program = text(block, at, 1);
        process = recording.addProcess(pid, program);
      }
      case MODULE -> {
        screening.ran(text(block, at, 2));
        FileIdentity identity = FileIdentity.of(text(block, at, 2), "", field(block, at, 1));
        modules.put(field(block, at, 0), recording.code(identity, pid));
      }
      case THREAD -> {
        Context context =
            new Context(process, (int) field(block, at, 0), (int) field(block, at, 1));
        contextByThread.put(context.thread(), recording.writer().add(context));
      }
      case TIME -> timeMicros = (field(block, at, 0) - startNanos) / 1000;
      case COUNTS -> {
        return counts(block, at);
      }
      case NODE ->
          paths()
              .define(
                  field(block, at, 0),
                  field(block, at, 1),
                  field(block, at, 2),
                  field(block, at, 3),
                  field(block, at, 4),
                  text(block, at, 5),
                  this::module);
      case PATH -> paths().enter(field(block, at, 0), field(block, at, 1));
      case UNBALANCED ->
          warn(
              "Unbalanced: "
                  + text(block, at, 1)
                  + (field(block, at, 0) != 0
                      ? " was ended without having begun on that thread."
                      : " was never ended, and lasts until its thread did."));
      case TOO_MANY ->
          warn("Some regions are missing: the simulator takes 4,096 names, nested 256 deep.");
      case PAUSE -> recording.paths().site(SpanSite.PAUSED);
      case ILLEGAL -> {
        Location where = recording.locate(module(field(block, at, 0)), field(block, at, 1));
        recording.writer().add(SimulatorFaults.illegal(program, where, field(block, at, 2)));
      }
      case LONG_DOUBLE -> screening.computedInLongDouble(text(block, at, 0));
      default ->
          data.take(kind, index -> field(block, at, index), fields -> text(block, at, fields));
    }
    return 0;
  }

  private long counts(ByteBuffer block, int at) {
    addCounts(
        context(field(block, at, 0)),
        () -> stack(field(block, at, 1), field(block, at, 2)),
        column -> column < SimulatedData.CAUSES ? field(block, at, 3 + column) : 0);
    return field(block, at, 3 + EXECUTIONS);
  }

  void addCounts(int context, IntSupplier stack, IntToLongFunction row) {
    for (int measure = 0; measure < columns.length; measure++) {
      long count = row.applyAsLong(columns[measure]);
      if (count != 0) {
        recording.writer().addSample(measure, context, stack.getAsInt(), timeMicros, count, 0);
      }
    }
  }

  int context(long thread) {
    return contextByThread.get(thread);
  }

  int stack(long module, long fileOffset) {
    return paths == null
        ? recording.stack(module(module), fileOffset)
        : paths.stack(module(module), fileOffset);
  }

  private SimulatedPaths paths() {
    if (paths == null) {
      paths = new SimulatedPaths(recording);
    }
    return paths;
  }

  private void warn(String text) {
    recording.writer().add(Diagnostic.warning(text));
  }

  MappedCode module(long number) {
    return requireNonNull(modules.get(number));
  }

  private static long field(ByteBuffer block, int at, int index) {
    return block.getLong(at + 8 + 8 * index);
  }

  private static String text(ByteBuffer block, int at, int fieldsBefore) {
    int start = at + 8 + 8 * fieldsBefore;
    int end = start;
    while (end < at + length(block, at) && block.get(end) != 0) {
      end++;
    }
    byte[] text = new byte[end - start];
    block.get(start, text);
    return OsText.decode(text);
  }
}
