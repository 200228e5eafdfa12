package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.ModuleKind;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.ForeignNames;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/** Gives the sampled places their routines and lines, module by module. */
final class Naming {
  private static final double NOTABLE_SHARE = 0.01;

  private final Places places;
  private final Binaries binaries;
  private final KernelSymbols kernel;
  private final JitMaps jit;
  private final Recording recording;
  private final ProfileWriter writer;
  private final int[] locationOfPlace;
  private final ForeignNames names = new ForeignNames();
  private final Map<String, Integer> modules = new HashMap<>();
  private final Set<Code> nameless = new HashSet<>();

  Naming(Places places, Binaries binaries, KernelSymbols kernel, JitMaps jit, Recording recording) {
    this.places = places;
    this.binaries = binaries;
    this.kernel = kernel;
    this.jit = jit;
    this.recording = recording;
    writer = recording.writer();
    locationOfPlace = new int[places.count()];
  }

  /** Writes the modules, locations, sources and stacks. */
  void write(boolean inlining) throws IOException {
    if (!inlining) {
      ignoreInlining();
    }
    long[] inKernel =
        places.sampledCode().stream()
            .filter(code -> code.inKernel)
            .flatMapToLong(code -> Arrays.stream(code.placeByOffset.keys().toArray()))
            .sorted()
            .distinct()
            .toArray();
    if (inKernel.length > 0) {
      kernel.load(inKernel, writer::add);
    }
    for (Code code : places.sampledCode()) {
      long[] offsets = code.placeByOffset.keys().toArray();
      Arrays.sort(offsets);
      nameless.add(code);
      Binaries.Found found = binaries.of(code);
      MappedCode mapped =
          found
              .binary()
              .map(
                  binary ->
                      recording.imported(
                          new CodeModule(code.file.path(), found.buildId()),
                          binary,
                          found.builtMillis()))
              .orElse(null);
      for (long offset : found.binary().map(file -> file.inReadingOrder(offsets)).orElse(offsets)) {
        locationOfPlace[code.placeByOffset.get(offset)] =
            mapped != null ? recording.location(mapped, offset) : listed(code, found, offset);
      }
    }
    places.writeStacks(writer, locationOfPlace);
  }

  /** One binary may have been mapped under several identities. */
  private void ignoreInlining() {
    Map<Binary, LongArrayList> offsets = new HashMap<>();
    for (Code code : places.sampledCode()) {
      binaries
          .of(code)
          .binary()
          .ifPresent(
              binary ->
                  offsets
                      .computeIfAbsent(binary, unseen -> new LongArrayList())
                      .addAll(code.placeByOffset.keys()));
    }
    offsets.forEach((binary, sampled) -> binary.ignoreInlining(sampled.toArray()));
    writer.add(
        Diagnostic.note(
            "Read with -no-inline: inlined code keeps its own lines, but counts toward the routine"
                + " that it was inlined into."));
  }

  private int listed(Code code, Binaries.Found found, long offset) {
    String path = code.file.path();
    String id = ModuleKind.of(path) == ModuleKind.KERNEL ? kernel.buildId() : found.buildId();
    int module =
        modules.computeIfAbsent(path + " " + id, key -> writer.add(new CodeModule(path, id)));
    String symbol =
        code.inKernel
            ? kernel.nameAt(path, offset)
            : code.isGenerated() && offset != 0 ? jit.of(code.pid).nameAt(offset) : "";
    if (symbol.isEmpty()) {
      return writer.add(new Location(module, offset, "", List.of()));
    }
    nameless.remove(code);
    return writer.add(
        new Location(
            module,
            offset,
            symbol,
            List.of(code.inKernel ? names.of(symbol, "") : Frame.named(symbol, symbol))));
  }

  /** Once the writer has the samples' weights, says what is missing, heaviest first. */
  void explain() {
    Map<Code, Double> shares = new LinkedHashMap<>();
    double[] own = writer.weights().shares();
    for (Code code : places.sampledCode()) {
      shares.put(
          code,
          Arrays.stream(code.placeByOffset.values().toArray())
              .mapToDouble(
                  place -> locationOfPlace[place] < own.length ? own[locationOfPlace[place]] : 0)
              .sum());
    }
    Set<String> missing = new LinkedHashSet<>();
    Set<String> unproven = new LinkedHashSet<>();
    Set<String> maps = new LinkedHashSet<>();
    boolean kernelNamed =
        shares.keySet().stream().anyMatch(code -> code.inKernel && !nameless.contains(code));
    for (Code code :
        shares.keySet().stream()
            .sorted(Comparator.comparing((Code each) -> -shares.getOrDefault(each, 0.0)))
            .toList()) {
      Binaries.Found found = binaries.of(code);
      boolean notable = shares.getOrDefault(code, 0.0) >= NOTABLE_SHARE;
      String path = code.file.path();

      if (code.inKernel && !kernelNamed && notable) {
        writer.add(
            Diagnostic.note(
                "The kernel's routines have no names: its symbols are not in ~/.debug, and it is"
                    + " not the one running here, or hides its addresses. Give -kallsyms FILE."));
      } else if (code.isGenerated() && jit.of(code.pid).isFull()) {
        writer.add(
            Diagnostic.warning(
                "perf-"
                    + code.pid
                    + ".map has 2 million symbols, the limit. Later ones are not read."));
      } else if (code.isGenerated() && nameless.contains(code) && notable) {
        maps.add("perf-" + code.pid + ".map");
      } else if (found.binary().isEmpty() && path.startsWith("/")) {
        missing.add(path + (found.problem().isEmpty() ? "" : " (" + found.problem() + ")"));
      } else if (found.binary().isPresent() && found.buildId().isEmpty()) {
        unproven.add(OsText.baseName(path));
      }
    }
    if (!missing.isEmpty()) {
      writer.add(
          Diagnostic.warning(
              "These binaries are missing, so their counts are by module only: "
                  + Names.some(missing, 5)
                  + ". Run jprof import where they are, unpack perf archive's file into ~/.debug,"
                  + " or give -symfs FOLDER."));
    }
    if (!unproven.isEmpty()) {
      writer.add(
          Diagnostic.note(
              "No build ID was recorded for "
                  + Names.some(unproven, 5)
                  + ", so nothing proves that the files here are the builds that ran."));
    }
    if (!maps.isEmpty()) {
      writer.add(
          Diagnostic.note(
              "Generated code has no names without "
                  + Names.some(maps, 3)
                  + ". Copy it from the recorded machine's /tmp to beside the recording."));
    }
  }
}
