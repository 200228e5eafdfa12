package jcollect.collector.simulate;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.events.base.OsText;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SpanSite;
import jcollect.readers.recording.FileIdentity;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/** Reads one process image's log as it grows, into the profile. */
final class SimulatorLog {
  /** The fields of a row of counts that come before its columns. */
  private static final int FIRST_COLUMN = 4;

  private static final int REFERENCES = FIRST_COLUMN + 1;
  private static final int TURNS = FIRST_COLUMN + 2;

  private static final long[] NO_DEVIATIONS = new long[SampleBatch.DEVIATIONS];
  private static final double NOTABLE_SHARE = 0.01;

  private final FrontEnd.Log source;
  private final Recording recording;
  private final Screening screening;
  private final List<String> counters;
  private final boolean hasAgent;
  private final boolean hasWindows;
  private final @Nullable TimeBetweenWindows time;
  private final int[] fieldByMeasure;
  private final long startNanos;
  private final SimulatedData data;
  private final Map<Long, MappedCode> modules = new HashMap<>();
  private final LongIntHashMap contextByThread = new LongIntHashMap();
  private final SimulatedPaths paths;
  private int nextField = FIRST_COLUMN;
  private int timeField;
  private int firstField;
  private int fetchField;
  private int outerField;
  private int unsureField;
  private long instructions;
  private int pid;
  private int process;
  private String program = "";
  private long timeMicros;
  private boolean ended;
  private long measuredInstructions;
  private final BitSet marked = new BitSet();

  private final Estimates estimates;

  /**
   * What becomes of its counts.
   *
   * @param counters for each simulated measure, the name of the model's counter
   */
  record Columns(List<String> counters, int lineBytes, Extent extent) {}

  SimulatorLog(
      FrontEnd.Log source,
      Recording recording,
      Screening screening,
      Columns columns,
      long startNanos) {
    data = new SimulatedData(recording, this, columns.lineBytes);
    time = columns.extent.time();
    hasAgent = columns.extent.probes().isPresent();
    hasWindows = columns.extent.hasWindows() && screening.translates();
    this.source = source;
    this.recording = recording;
    paths = new SimulatedPaths(recording, columns.extent.probes());
    this.screening = screening;
    counters = columns.counters;
    estimates = new Estimates(counters, this::add);
    fieldByMeasure = new int[counters.size()];
    this.startNanos = startNanos;
  }

  String program() {
    return program;
  }

  boolean isRunning() {
    return source.isRunning(pid);
  }

  /** Records what is new, and returns how many instructions that is. */
  long readMore() throws IOException {
    instructions = 0;
    source.readMore(this::take);
    return instructions;
  }

  /** Returns whether all of its counts are there, or their loss has been explained. */
  boolean close() throws IOException {
    if (estimates.hasSkipped()) {
      estimates.settle(true);
      double unseen = estimates.unseenShare(measuredInstructions);
      if (unseen >= NOTABLE_SHARE) {
        warn(
            "In "
                + OsText.baseName(program)
                + ", over 1% of the instructions ran only between windows, so their misses are"
                + " missing. -engine simulate has them.");
      }
    }
    return source.close(program, recording) || ended;
  }

  private void take(LogRecord record) {
    ended = record.kind() == LogRecord.Kind.END;
    boolean isRow =
        record.kind() == LogRecord.Kind.COUNTS
            || record.kind() == LogRecord.Kind.UNTRACED
            || record.kind() == LogRecord.Kind.SKIMMED;
    if (isRow && hasAgent && ProbeLibrary.isOne(module(record.field(1)).path())) {
      return;
    }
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
        contextByThread.put(context.thread(), recording.addThread(context));
      }
      case TIME -> {
        timeMicros = (record.field(0) - startNanos) / 1000;
        estimates.beginReport();
      }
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
      case WINDOW -> estimates.beginWindow(record.field(0) != 0);
      case WEIGHT -> estimates.setWeights(record.field(0), record.field(1));
      case UNTRACED, SKIMMED -> {
        noteExecutions(record);
        estimates.addUntraced(
            cellOf(record),
            Estimates.Work.untraced(
                record.field(FIRST_COLUMN), record.field(TURNS), record.field(unsureField)),
            columns(record));
      }
      case END -> {}
    }
  }

  private void column(String name) {
    for (int measure = 0; measure < fieldByMeasure.length; measure++) {
      if (counters.get(measure).equals(name)) {
        fieldByMeasure[measure] = nextField;
      }
    }
    timeField = name.equals(Measure.MODEL_TIME) ? nextField : timeField;
    firstField = name.equals("L1D_MISSES") ? nextField : firstField;
    fetchField = name.equals("L1I_MISSES") ? nextField : fetchField;
    outerField = name.equals("L2_MISSES") ? nextField : outerField;
    unsureField = name.equals("UNSURE") ? nextField : unsureField;
    nextField++;
  }

  private void noteExecutions(LogRecord row) {
    instructions += row.field(FIRST_COLUMN);
    if (time != null) {
      time.ran(
          recording.location(module(row.field(1)), row.field(2)),
          row.field(TURNS),
          row.kind(),
          row.field(timeField));
    }
  }

  private long[] columns(LogRecord row) {
    long[] counts = new long[fieldByMeasure.length];
    for (int measure = 0; measure < counts.length; measure++) {
      if (fieldByMeasure[measure] == 0) {
        throw new IllegalStateException("the model has no counter " + counters.get(measure));
      }
      counts[measure] = row.field(fieldByMeasure[measure]);
    }
    return counts;
  }

  private void counts(LogRecord row) {
    long executions = row.field(FIRST_COLUMN);
    noteExecutions(row);
    long[] counts = columns(row);
    if (hasWindows) {
      estimates.addTraced(
          cellOf(row),
          new Estimates.Work(
              executions,
              row.field(REFERENCES),
              row.field(TURNS),
              row.field(firstField) + row.field(fetchField),
              row.field(outerField),
              row.field(unsureField)),
          counts);
    }
    measuredInstructions += estimates.isMeasuring() ? executions : 0;
    for (int measure = 0, stack = -1; measure < counts.length; measure++) {
      if (counts[measure] != 0 && estimates.isMeasuring(measure)) {
        stack = stack < 0 ? stack(row) : stack;
        recording.writer().addCount(measure, context(row), stack, timeMicros, counts[measure]);
      }
    }
  }

  private Estimates.Cell cellOf(LogRecord row) {
    return new Estimates.Cell(
        context(row), paths.regions(), paths.calls(), row.field(1), row.field(2), row.field(3));
  }

  /** Any deviations at all tell a reader that a measure is estimated. */
  private void add(Estimates.Cell cell, int measure, long count, long[] deviations) {
    boolean deviates =
        !Arrays.equals(deviations, NO_DEVIATIONS)
            || (!marked.get(measure) && Estimates.Rule.of(counters.get(measure)).isEstimated());
    if (count == 0 && !deviates) {
      return;
    }
    paths.enter(cell.regions(), cell.calls());
    int stack = stack(cell.module(), cell.offset(), cell.object());
    if (count != 0) {
      recording.writer().addCount(measure, cell.context(), stack, timeMicros, count);
    }
    if (deviates) {
      marked.set(measure);
      recording.writer().addDeviations(measure, cell.context(), stack, timeMicros, deviations);
    }
  }

  /** Of a row of counts or a site, which both start with a thread, a place and an object. */
  int context(LogRecord record) {
    return contextByThread.get(record.field(0));
  }

  int stack(LogRecord record) {
    return stack(record.field(1), record.field(2), record.field(3));
  }

  private int stack(long module, long offset, long object) {
    int stack = paths.stack(module(module), offset);
    return object < 0 ? stack : recording.writer().onObject(stack, data.index(object));
  }

  private void warn(String text) {
    recording.writer().add(Diagnostic.warning(text));
  }

  MappedCode module(long number) {
    return requireNonNull(modules.get(number));
  }
}
