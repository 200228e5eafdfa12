package jcollect.collector.simulate;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jcollect.events.profile.Access;
import jcollect.events.profile.Cause;
import jcollect.events.profile.DataObject;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/**
 * The objects, and the patterns of access to them, in one process image's log. objects.c and
 * sites.c write them.
 */
final class SimulatedData {
  /** Fields of a site's record, after its thread, place and object. */
  private static final int BYTES = 4;

  private static final int WRITES = 5;
  private static final int STRIDE = 6;
  private static final int OUTER_STRIDE = 7;
  private static final int LOWEST = 8;
  private static final int HIGHEST = 9;
  private static final int REFERENCES = 10;
  private static final int BREAKS = 11;
  private static final int OUTER_BREAKS = 12;
  private static final int FAR = 13;
  private static final int FALSE_WRITES = 14;
  private static final int TRUE_WRITES = 15;
  private static final int LINES = 16;
  private static final int USED = LINES + Cause.LEVELS.size();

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

  void reuse(LogRecord record) {
    reuses.add(
        new Access.Reuse(
            record.field(0),
            location(record, 1),
            record.field(3) != 0,
            record.field(4) != 0,
            record.field(5)));
  }

  @SuppressWarnings("EnumOrdinal") // Kind mirrors a C enum.
  void object(LogRecord record) {
    long number = record.field(0);
    DataObject.Kind kind = DataObject.Kind.values()[(int) record.field(1)];
    if (kind == DataObject.Kind.STATIC) {
      variables.put(
          number,
          new Variable(
              record.textAfter(8), log.module(record.field(2)), record.field(3), record.field(4)));
      return;
    }
    List<Integer> calls =
        IntStream.range(0, (int) record.field(7))
            .mapToObj(i -> location(record, 8 + 2 * i))
            .toList();
    DataObject object =
        new DataObject(
            kind,
            "",
            "",
            record.field(3),
            record.field(4),
            record.field(5),
            record.field(6),
            calls);
    if (indexes.containsKey(number)) {
      recording.writer().replace(indexes.get(number), object);
    } else {
      indexes.put(number, recording.writer().add(object));
    }
  }

  private int location(LogRecord record, int first) {
    return recording.location(log.module(record.field(first)), record.field(first + 1));
  }

  /** The index in the profile of the object with this number. */
  int index(long number) {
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
  void site(LogRecord site) {
    long lastLevelLines = site.field(LINES + Cause.LEVELS.size() - 1);
    if (Math.max(site.field(REFERENCES), lastLevelLines) >= FEWEST_REFERENCES) {
      List<Access.Use> uses =
          IntStream.range(0, Cause.LEVELS.size())
              .mapToObj(
                  level ->
                      new Access.Use(
                          site.field(LINES + level), site.field(USED + level) * bytesPerBit))
              .toList();
      recording
          .writer()
          .add(
              new Access(
                  log.context(site),
                  log.stack(site),
                  (int) site.field(BYTES),
                  site.field(WRITES) != 0,
                  new Access.Steps(site.field(REFERENCES), site.field(STRIDE), site.field(BREAKS)),
                  new Access.Steps(
                      site.field(BREAKS), site.field(OUTER_STRIDE), site.field(OUTER_BREAKS)),
                  site.field(LOWEST),
                  site.field(HIGHEST),
                  uses,
                  site.field(FAR),
                  site.field(FALSE_WRITES),
                  site.field(TRUE_WRITES),
                  List.copyOf(reuses)));
    }
    reuses.clear();
  }
}
