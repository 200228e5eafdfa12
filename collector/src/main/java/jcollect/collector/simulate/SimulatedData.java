package jcollect.collector.simulate;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import jcollect.events.profile.Access;
import jcollect.events.profile.Cause;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/** The objects, causes and reuses of one process image's log. sites.c and blocks.c write them. */
final class SimulatedData {
  /**
   * Where a row of counts has the causes of each level, after the columns of {@link SimulatorLog}.
   */
  static final int CAUSES = SimulatorLog.MISSES + 6;

  private static final int OBJECT = 32;
  private static final int SITE = 33;
  private static final int REUSE = 34;
  private static final int TOO_MANY_OBJECTS = 35;

  /** Fields of a site's record: {@code Tally} in data.h, behind ten others. */
  private static final int REFERENCES = 10;

  private static final int TLB_MISSES = 11;
  private static final int MISSES = 12;
  private static final int FIRST_CAUSE = 15;
  private static final int LINES = 30;
  private static final int USED = 33;
  private static final int BREAKS = 36;
  private static final int OUTER_BREAKS = 37;
  private static final int FAR = 38;
  private static final int FALSE_WRITES = 39;
  private static final int TRUE_WRITES = 40;
  private static final int FIELDS = 41;

  private static final int MASK_BITS = 64;

  /** The pattern of an access that is rarer than this is not kept. Its counts are. */
  private static final int FEWEST_REFERENCES = 64;

  private final Recording recording;
  private final SimulatorLog log;
  private final int bytesPerBit;
  private final LongObjectHashMap<Variable> variables = new LongObjectHashMap<>();
  private final LongIntHashMap indexes = new LongIntHashMap();
  private final List<Access.Reuse> reuses = new ArrayList<>();

  /** It enters the profile when it is first used. */
  private record Variable(String symbol, MappedCode module, long address, long bytes) {}

  SimulatedData(Recording recording, SimulatorLog log, int lineBytes) {
    this.recording = recording;
    this.log = log;
    bytesPerBit = Math.max(1, lineBytes / MASK_BITS);
  }

  void take(int kind, IntToLongFunction fields, IntFunction<String> textAfter) {
    switch (kind) {
      case OBJECT -> object(fields, textAfter);
      case SITE -> site(fields);
      case REUSE ->
          reuses.add(
              new Access.Reuse(
                  fields.applyAsLong(0),
                  location(fields, 1),
                  fields.applyAsLong(3) != 0,
                  fields.applyAsLong(4) != 0,
                  fields.applyAsLong(5)));
      case TOO_MANY_OBJECTS ->
          recording
              .writer()
              .add(
                  Diagnostic.warning(
                      "The program has over 24,576 variables and chains of calls that allocate, so"
                          + " later blocks are told apart by their last 3 calls only. Beyond 32,767"
                          + " they count as unexplained."));
      default -> {}
    }
  }

  @SuppressWarnings("EnumOrdinal") // Kind mirrors a C enum.
  private void object(IntToLongFunction fields, IntFunction<String> textAfter) {
    long number = fields.applyAsLong(0);
    DataObject.Kind kind = DataObject.Kind.values()[(int) fields.applyAsLong(1)];
    if (kind == DataObject.Kind.STATIC) {
      variables.put(
          number,
          new Variable(
              textAfter.apply(8),
              log.module(fields.applyAsLong(2)),
              fields.applyAsLong(3),
              fields.applyAsLong(4)));
      return;
    }
    List<Integer> calls =
        IntStream.range(0, (int) fields.applyAsLong(7))
            .mapToObj(i -> location(fields, 8 + 2 * i))
            .toList();
    DataObject object =
        new DataObject(
            kind,
            "",
            "",
            fields.applyAsLong(3),
            fields.applyAsLong(4),
            fields.applyAsLong(5),
            fields.applyAsLong(6),
            calls);
    if (indexes.containsKey(number)) {
      recording.writer().replace(indexes.get(number), object);
    } else {
      indexes.put(number, recording.writer().add(object));
    }
  }

  private int location(IntToLongFunction fields, int first) {
    return recording.location(log.module(fields.applyAsLong(first)), fields.applyAsLong(first + 1));
  }

  private int index(long number) {
    if (!indexes.containsKey(number)) {
      Variable variable = variables.get(number);
      indexes.put(
          number,
          recording
              .writer()
              .add(
                  variable == null
                      ? DataObject.unexplained()
                      : variable
                          .module()
                          .variable(variable.symbol(), variable.address(), variable.bytes())));
    }
    return indexes.get(number);
  }

  /** A site's reuses come before it. */
  private void site(IntToLongFunction fields) {
    long[] field = IntStream.range(0, FIELDS).mapToLong(fields).toArray();
    int context = log.context(field[0]);
    int stack = recording.writer().onObject(log.stack(field[1], field[2]), index(field[3]));
    long[] row = new long[CAUSES + LINES - FIRST_CAUSE];
    row[SimulatorLog.REFERENCES] = field[REFERENCES];
    System.arraycopy(field, MISSES, row, SimulatorLog.MISSES, Cause.LEVELS.size());
    row[SimulatorLog.MISSES + Geometry.LEVELS.indexOf("DTLB")] = field[TLB_MISSES];
    System.arraycopy(field, FIRST_CAUSE, row, CAUSES, LINES - FIRST_CAUSE);
    log.addCounts(context, () -> stack, column -> row[column]);
    if (Math.max(field[REFERENCES], field[LINES + Cause.LEVELS.size() - 1]) >= FEWEST_REFERENCES) {
      List<Access.Use> uses =
          IntStream.range(0, Cause.LEVELS.size())
              .mapToObj(
                  level -> new Access.Use(field[LINES + level], field[USED + level] * bytesPerBit))
              .toList();
      recording
          .writer()
          .add(
              new Access(
                  context,
                  stack,
                  (int) field[4],
                  field[5] != 0,
                  new Access.Steps(field[REFERENCES], field[6], field[BREAKS]),
                  new Access.Steps(field[BREAKS], field[7], field[OUTER_BREAKS]),
                  field[8],
                  field[9],
                  uses,
                  field[FAR],
                  field[FALSE_WRITES],
                  field[TRUE_WRITES],
                  List.copyOf(reuses)));
    }
    reuses.clear();
  }
}
