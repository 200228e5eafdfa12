package jcollect.analysis.html;

import static java.util.Objects.requireNonNull;
import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Profile;

/** The instructions of the hottest symbols, with their counts. */
final class InstructionData {
  private static final int MOST_INSTRUCTIONS = 40_000;
  private static final int MOST_SYMBOLS = 100;
  private static final double LEAST_SHARE = 0.002;

  private final Dataset data;
  private final CodeData code;
  private final FigureData figures;
  private final Disassembler other;
  private final Counts[] countsAt;
  private final int[] featured;

  private record Symbol(MachineCode code, List<Integer> locations, Counts total) {}

  InstructionData(ProfileReport report, CodeData code, FigureData figures, Disassembler other) {
    data = report.data();
    featured =
        IntStream.range(0, data.measures().size())
            .filter(i -> report.figures().get(i).featured())
            .toArray();
    this.code = code;
    this.figures = figures;
    this.other = other;
    countsAt = new Counts[data.profile().locations().size()];
  }

  List<Object> symbols(List<String> thinned) {
    List<Object> listed = new ArrayList<>();
    int room = MOST_INSTRUCTIONS;
    List<Symbol> hottest = hottest();
    int leftOut = Math.max(0, hottest.size() - MOST_SYMBOLS);
    for (Symbol symbol : hottest.subList(0, hottest.size() - leftOut)) {
      MachineCode machine = symbol.code();
      List<Disassembler.Instruction> instructions =
          (machine.architecture().startsWith("x86") ? Disassembler.x86() : other).read(machine);
      if (instructions.size() > room) {
        leftOut++;
      } else if (!instructions.isEmpty() && instructions.get(0).offset() == 0) {
        room -= instructions.size();
        listed.add(listing(symbol, instructions));
      }
    }
    if (leftOut > 0) {
      thinned.add(
          "The instructions of "
              + Numbers.of(leftOut, "symbol")
              + " are left out, beyond the limit of "
              + Numbers.whole(MOST_INSTRUCTIONS)
              + " in "
              + MOST_SYMBOLS
              + " symbols. jprof source -asm shows them.");
    }
    return listed;
  }

  private List<Symbol> hottest() {
    Profile profile = data.profile();
    Map<Integer, NavigableMap<Long, Symbol>> byModule = new TreeMap<>();
    for (MachineCode machine : profile.build().code()) {
      byModule
          .computeIfAbsent(machine.module(), module -> new TreeMap<>())
          .put(machine.fileOffset(), new Symbol(machine, new ArrayList<>(), data.newCounts()));
    }
    for (int cell = 0; cell < data.cells() && !byModule.isEmpty(); cell++) {
      if (data.includes(data.context(cell))) {
        int at = profile.stacks().get(data.stack(cell)).location();
        countsAt[at] = countsAt[at] == null ? data.newCounts() : countsAt[at];
        data.add(cell, countsAt[at]);
      }
    }
    for (int at = 0; at < countsAt.length; at++) {
      Location location = profile.locations().get(at);
      NavigableMap<Long, Symbol> symbols =
          countsAt[at] == null ? null : byModule.get(location.module());
      Map.Entry<Long, Symbol> before =
          symbols == null ? null : symbols.floorEntry(location.fileOffset());
      if (before != null && before.getValue().code().holds(location)) {
        before.getValue().locations().add(at);
        before.getValue().total().add(countsAt[at]);
      }
    }
    return byModule.values().stream()
        .flatMap(symbols -> symbols.values().stream())
        .filter(symbol -> share(symbol) >= LEAST_SHARE)
        .sorted(Comparator.comparingDouble(symbol -> -share(symbol)))
        .toList();
  }

  /** Its largest share of any featured event. */
  private double share(Symbol symbol) {
    return Arrays.stream(featured)
        .mapToDouble(i -> symbol.total().weight(i) / (double) Math.max(1, data.total().weight(i)))
        .max()
        .orElse(0);
  }

  /** Its routine's name in the source, with what tells an outlined or cloned body from it. */
  private static String title(Location location) {
    String symbol = location.symbol();
    List<Frame> frames = location.frames();
    return frames.isEmpty()
        ? symbol
        : frames.get(frames.size() - 1).routine()
            + (symbol.indexOf('.') > 0
                ? " (" + symbol.substring(symbol.indexOf('.') + 1) + ")"
                : "");
  }

  private Map<String, Object> listing(Symbol symbol, List<Disassembler.Instruction> instructions) {
    NavigableMap<Integer, MachineCode.Line> lines =
        new TreeMap<>(Map.of(0, new MachineCode.Line(0, "", 0)));
    symbol.code().lines().forEach(line -> lines.put(line.offset(), line));
    NavigableMap<Long, Counts> counts = new TreeMap<>();
    Ints offsets = new Ints();
    Ints targets = new Ints();
    Ints files = new Ints();
    Ints numbers = new Ints();
    for (Disassembler.Instruction each : instructions) {
      MachineCode.Line line = requireNonNull(lines.floorEntry(each.offset())).getValue();
      counts.put(symbol.code().fileOffset() + each.offset(), data.newCounts());
      offsets.add(each.offset());
      targets.add(each.target());
      files.add(code.file(line.file()));
      numbers.add(line.line());
    }
    List<Location> locations = data.profile().locations();
    for (int at : symbol.locations()) {
      requireNonNull(counts.floorEntry(locations.get(at).fileOffset()))
          .getValue()
          .add(countsAt[at]);
    }
    return object(
        "name",
        locations.get(symbol.locations().get(0)).symbol(),
        "address",
        Long.toHexString(symbol.code().address()),
        "title",
        title(locations.get(symbol.locations().get(0))),
        "routines",
        symbol.locations().stream().map(code::routineAt).distinct().toList(),
        "texts",
        instructions.stream().map(Disassembler.Instruction::text).toList(),
        "offset",
        offsets,
        "target",
        targets,
        "file",
        files,
        "line",
        numbers,
        "sums",
        figures.sums(List.copyOf(counts.values())));
  }
}
