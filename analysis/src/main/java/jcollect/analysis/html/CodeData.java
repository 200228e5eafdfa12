package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import com.carrotsearch.hppc.LongLongHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import jcollect.analysis.calls.Labels;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.source.Loop;
import jcollect.events.profile.Frame;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.SystemPaths;

/** The rows by routine, line and loop, numbered so that the other parts can refer to them. */
final class CodeData {
  final Grouping.Placed lines;
  final Grouping.Placed loops;
  private final Dataset data;
  private final Map<Paths.Routine, Integer> routineNumbers = new LinkedHashMap<>();
  private final Map<String, List<Paths.Routine>> namesakes = new HashMap<>();
  private final int lead;
  private final List<Counts> routineCounts = new ArrayList<>();
  private final Map<String, Integer> fileNumbers = new LinkedHashMap<>();
  private final int[] routineOfLine;
  private final int[] routineOfLoop;

  CodeData(ProfileReport report) {
    data = report.data();
    lead = report.leadingEvent().index();
    for (Row row : report.rows(List.of(Key.ROUTINE))) {
      routineCounts.get(routine(row)).add(row.counts());
    }
    Grouping grouping = new Grouping(data, report.view().inlining(), "");
    lines = grouping.placed(Key.LINE);
    loops = grouping.placed(Key.LOOP);
    routineOfLine = lines.rows().stream().mapToInt(this::routine).toArray();
    routineOfLoop = loops.rows().stream().mapToInt(this::routine).toArray();
  }

  int routine(Row row) {
    return routine(row.frame(), row.module().path());
  }

  int routine(Frame frame, String module) {
    return routine(identity(frame, module));
  }

  static Paths.Routine identity(Frame frame, String module) {
    return new Paths.Routine(frame.routine(), frame.fullName(), frame.routineFile(), module);
  }

  /**
   * The routine of a frame whose module is unknown: of its namesakes, the heaviest that is not in
   * another file. One that has no counts is numbered only if the frame has a line to show.
   */
  OptionalInt routineNamed(Frame frame) {
    for (Paths.Routine known : namesakes.getOrDefault(frame.fullName(), List.of())) {
      if (known.file().isEmpty()
          || frame.routineFile().isEmpty()
          || known.file().equals(frame.routineFile())) {
        return OptionalInt.of(routine(known));
      }
    }
    return frame.routine().isEmpty() || frame.line() == 0 || frame.file().isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(routine(frame, ""));
  }

  /** One that only calls others, or inlines them, gets a row with no counts. */
  int routine(Paths.Routine routine) {
    return routineNumbers.computeIfAbsent(
        routine,
        unseen -> {
          namesakes.computeIfAbsent(routine.fullName(), name -> new ArrayList<>()).add(routine);
          routineCounts.add(data.newCounts());
          return routineCounts.size() - 1;
        });
  }

  /** The routine that a location with samples counts toward. */
  int routineAt(int location) {
    return routineOfLine[lines.rowsAt(location)[0]];
  }

  int routineCount() {
    return routineCounts.size();
  }

  /** Modules are numbered among the files. */
  int file(String path) {
    return fileNumbers.computeIfAbsent(path, unseen -> fileNumbers.size());
  }

  List<String> files() {
    return List.copyOf(fileNumbers.keySet());
  }

  /** To be called once no more routines will be numbered. */
  Map<String, Object> routines(FigureData figures) {
    List<Paths.Routine> all = List.copyOf(routineNumbers.keySet());
    Labels labels = new Labels(all);
    Ints files = new Ints();
    Ints modules = new Ints();
    Map<Paths.Routine, Frame> calls = CallLines.hottest(data, lead);
    Ints callFiles = new Ints();
    Ints callLines = new Ints();
    for (Paths.Routine routine : all) {
      Frame call = calls.getOrDefault(routine, Frame.UNNAMED);
      callFiles.add(file(call.file()));
      callLines.add(call.line());
      files.add(file(routine.file()));
      modules.add(file(routine.module()));
    }
    return object(
        "names", all.stream().map(labels::of).toList(),
        "fullNames",
            all.stream().map(r -> r.fullName().equals(r.name()) ? "" : r.fullName()).toList(),
        "unsampled",
            all.stream()
                .map(r -> ModuleKind.of(r.module()))
                .toList()
                .indexOf(ModuleKind.NOT_SAMPLED),
        "file", files,
        "module", modules,
        "callFile", callFiles,
        "callLine", callLines,
        "system",
            all.stream()
                .map(Paths.Routine::module)
                .distinct()
                .filter(SystemPaths::isSystem)
                .map(this::file)
                .toList(),
        "sums", figures.sums(routineCounts));
  }

  Map<String, Object> lines(FigureData figures) {
    Map<String, Object> fields = places(lines.rows(), routineOfLine, figures);
    fields.put("loop", loopOfEachLine());
    return fields;
  }

  /** The loop that has most of a line's counts, which may be a caller's that inlines it; or -1. */
  private Ints loopOfEachLine() {
    LongLongHashMap weights = new LongLongHashMap();
    long[] most = new long[lines.rows().size()];
    int[] best = new int[most.length];
    Arrays.fill(best, -1);
    for (int cell = 0; cell < data.cells(); cell++) {
      if (data.includes(data.context(cell))) {
        int location = data.profile().stacks().get(data.stack(cell)).location();
        int line = lines.rowsAt(location)[0];
        int loop = loops.rowsAt(location)[0];
        long weight = weights.addTo((long) line << 32 | loop, data.weight(cell, lead));
        if (weight >= most[line]) {
          most[line] = weight;
          best[line] = loops.rows().get(loop).loop().isPresent() ? loop : -1;
        }
      }
    }
    Ints column = new Ints();
    Arrays.stream(best).forEach(column::add);
    return column;
  }

  Map<String, Object> loops(FigureData figures) {
    Ints last = new Ints();
    Ints depth = new Ints();
    Map<Integer, Object> remarks = new LinkedHashMap<>();
    for (Row row : loops.rows()) {
      last.add(row.loop().map(Loop::lastLine).orElse(0));
      depth.add(row.loop().map(Loop::depth).orElse(0));
      Frame frame = row.frame();
      if (row.loop().isPresent() && !data.commentary().inFile(frame.file()).isEmpty()) {
        remarks.put(
            last.count() - 1,
            RemarkData.of(
                data.commentary(),
                frame.file(),
                row.loop().get().line(),
                frame.fullName()::equals));
      }
    }
    Map<String, Object> fields = places(loops.rows(), routineOfLoop, figures);
    fields.putAll(
        object(
            "last", last,
            "depth", depth,
            "remarks", remarks,
            "inclusive", figures.sums(loops.rows().stream().map(Row::inclusive).toList())));
    return fields;
  }

  private Map<String, Object> places(List<Row> rows, int[] routineOfRow, FigureData figures) {
    Ints routines = new Ints();
    Ints files = new Ints();
    Ints numbers = new Ints();
    for (int i = 0; i < rows.size(); i++) {
      routines.add(routineOfRow[i]);
      files.add(file(rows.get(i).frame().file()));
      numbers.add(rows.get(i).frame().line());
    }
    return object(
        "routine", routines,
        "file", files,
        "line", numbers,
        "sums", figures.sums(rows.stream().map(Row::counts).toList()));
  }
}
