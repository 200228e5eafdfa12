package jcollect.collector.simulate;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.testing.Shell;

/** Plays a trace through the cache model, with {@code replay.c} as its front end. */
final class Replay {
  private static final Path FOLDER = Shell.ROOT.resolve("collector/target");

  static {
    Shell.output(
        Shell.ROOT,
        "mkdir -p collector/target; cd collector; gcc -O1 -Wall -Wextra -Werror -Isrc/main/c/model"
            + " src/main/c/model/*.c src/test/c/replay.c -o target/replay");
  }

  record Level(String name, int sets, int ways, int lineShift) {}

  record Reference(int thread, int place, long address, int bytes, boolean writes) {}

  private Replay() {}

  /** Each column's sum for each place, under a key such as "L2_MISSES@3". Zeros are left out. */
  static Map<String, Long> counts(List<Level> levels, List<Reference> trace, boolean explains) {
    List<String> columns = new ArrayList<>();
    Map<String, Long> counts = new TreeMap<>();
    for (LogRecord record : log(levels, trace, explains)) {
      if (record.kind() == LogRecord.Kind.COLUMN) {
        columns.add(record.textAfter(0));
      }
      for (int i = 0; record.kind() == LogRecord.Kind.COUNTS && i < columns.size(); i++) {
        if (record.field(4 + i) != 0) {
          counts.merge(columns.get(i) + "@" + record.field(2), record.field(4 + i), Long::sum);
        }
      }
    }
    return counts;
  }

  static List<LogRecord> log(List<Level> levels, List<Reference> trace, boolean explains) {
    List<String> commands = new ArrayList<>(explains ? List.of("x 0 0 0 0") : List.of());
    for (Level level : levels) {
      int number = Geometry.LEVELS.indexOf(level.name());
      commands.add(
          "l " + number + " " + level.sets() + " " + level.ways() + " " + level.lineShift());
    }
    for (Reference r : trace) {
      commands.add(
          (r.writes() ? "w " : "r ")
              + r.thread()
              + " "
              + r.place()
              + " "
              + r.address()
              + " "
              + r.bytes());
    }
    try {
      Path input = Files.write(FOLDER.resolve("replay.trace"), commands);
      Process replay =
          new ProcessBuilder(FOLDER.resolve("replay").toString())
              .redirectInput(input.toFile())
              .start();
      ByteBuffer log = ByteBuffer.wrap(replay.getInputStream().readAllBytes());
      List<LogRecord> records = new ArrayList<>();
      LogRecord.readAll(log.order(ByteOrder.nativeOrder()), records::add);
      if (replay.onExit().join().exitValue() != 0) {
        throw new AssertionError("replay ended with " + replay.exitValue() + " on " + input);
      }
      return records;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
