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
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Location;
import jcollect.events.profile.SpanSite;
import jcollect.readers.recording.FileIdentity;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/** Reads one process image's log as it grows, into the profile. */
final class SimulatorLog {
  /** The fields of a row of counts that come before its columns. */
  private static final int FIRST_COLUMN = 4;

  private static final int BLOCK_BYTES = 1 << 20;

  private final Path file;
  private final Recording recording;
  private final Screening screening;
  private final List<String> counters;
  private final int[] fieldByMeasure;
  private final long startNanos;
  private final SimulatedData data;
  private final Map<Long, MappedCode> modules = new HashMap<>();
  private final LongIntHashMap contextByThread = new LongIntHashMap();
  private final SimulatedPaths paths;
  private int nextField = FIRST_COLUMN;
  private int part;
  private long position;
  private long instructions;
  private int pid;
  private int process;
  private String program = "";
  private long timeMicros;
  private boolean ended;

  /** Takes, for each measure, the name of the model's counter. */
  SimulatorLog(
      Path file,
      Recording recording,
      Screening screening,
      List<String> counters,
      int lineBytes,
      long startNanos) {
    data = new SimulatedData(recording, this, lineBytes);
    this.file = file;
    this.recording = recording;
    paths = new SimulatedPaths(recording);
    this.screening = screening;
    this.counters = counters;
    fieldByMeasure = new int[counters.size()];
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
    instructions = 0;
    while (Files.exists(part(part + 1))) { // Asked first: this one is then whole.
      readPart();
      Files.delete(part(part++));
      position = 0;
    }
    readPart();
    return instructions;
  }

  void delete() throws IOException {
    Files.delete(part(part));
  }

  /** A long log comes in parts, so that what has been read need not fill the folder. */
  private Path part(int number) {
    return number == 0 ? file : file.resolveSibling(file.getFileName() + "." + number);
  }

  private void readPart() throws IOException {
    try (FileChannel channel = FileChannel.open(part(part))) {
      while (position < channel.size()) {
        int size = (int) Math.min(BLOCK_BYTES, channel.size() - position);
        ByteBuffer block = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        channel.read(block, position);
        block.flip();
        int read = LogRecord.readAll(block, this::take);
        if (read == 0) {
          break;
        }
        position += read;
      }
    }
  }

  private void take(LogRecord record) {
    ended = record.kind() == LogRecord.Kind.END;
    switch (record.kind()) {
      case PROCESS -> {
        pid = (int) record.field(0);
        program = record.textAfter(1);
        process = recording.addProcess(pid, program);
      }
      case MODULE -> {
        screening.ran(record.textAfter(2));
        FileIdentity identity = FileIdentity.of(record.textAfter(2), "", record.field(1));
        modules.put(record.field(0), recording.code(identity, pid));
      }
      case THREAD -> {
        Context context = new Context(process, (int) record.field(0), (int) record.field(1));
        contextByThread.put(context.thread(), recording.writer().add(context));
      }
      case TIME -> timeMicros = (record.field(0) - startNanos) / 1000;
      case COLUMN -> column(record.textAfter(0));
      case COUNTS -> counts(record);
      case NODE -> paths.define(record, this::module);
      case PATH -> paths.enter(record.field(0), record.field(1));
      case UNBALANCED ->
          warn(
              "Unbalanced: "
                  + record.textAfter(1)
                  + (record.field(0) != 0
                      ? " was ended without having begun on that thread."
                      : " was never ended, and lasts until its thread did."));
      case TOO_MANY_REGIONS ->
          warn("Some regions are missing: the simulator takes 4,096 names, nested 256 deep.");
      case PAUSE -> recording.paths().site(SpanSite.PAUSED);
      case ILLEGAL -> {
        Location where = recording.locate(module(record.field(0)), record.field(1));
        recording.writer().add(SimulatorFaults.illegal(program, where, record.field(2)));
      }
      case LONG_DOUBLE -> screening.computedInLongDouble(record.textAfter(0));
      case OBJECT -> data.object(record);
      case REUSE -> data.reuse(record);
      case SITE -> data.site(record);
      case TOO_MANY_OBJECTS ->
          warn(
              "The program has over 24,576 variables and chains of calls that allocate, so"
                  + " later blocks are told apart by their last 3 calls only. Beyond 32,767"
                  + " they count as unexplained.");
      case END -> {}
    }
  }

  private void column(String name) {
    for (int measure = 0; measure < fieldByMeasure.length; measure++) {
      if (counters.get(measure).equals(name)) {
        fieldByMeasure[measure] = nextField;
      }
    }
    nextField++;
  }

  private void counts(LogRecord row) {
    instructions += row.field(FIRST_COLUMN);
    for (int measure = 0; measure < fieldByMeasure.length; measure++) {
      if (fieldByMeasure[measure] == 0) {
        throw new IllegalStateException("the model has no counter " + counters.get(measure));
      }
      long count = row.field(fieldByMeasure[measure]);
      if (count != 0) {
        recording.writer().addCount(measure, context(row), stack(row), timeMicros, count);
      }
    }
  }

  /** Of a row of counts or a site, which both start with a thread, a place and an object. */
  int context(LogRecord record) {
    return contextByThread.get(record.field(0));
  }

  int stack(LogRecord record) {
    int stack = paths.stack(module(record.field(1)), record.field(2));
    long object = record.field(3);
    return object < 0 ? stack : recording.writer().onObject(stack, data.index(object));
  }

  private void warn(String text) {
    recording.writer().add(Diagnostic.warning(text));
  }

  MappedCode module(long number) {
    return requireNonNull(modules.get(number));
  }
}
