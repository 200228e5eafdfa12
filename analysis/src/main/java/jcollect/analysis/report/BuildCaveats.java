package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.source.Outline;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SystemPaths;
import jcollect.events.profile.WrongSources;

/**
 * What a reader must know of how the hot code was built, and of what is missing for that reason.
 */
public final class BuildCaveats {
  private static final String REMEDY =
      ". Rebuild, and record again; or name a folder with the old text with -I.";
  private static final double NOTABLE_SHARE = 0.05;

  private final Dataset data;
  private final int lead;
  private final List<Diagnostic> found = new ArrayList<>();

  private BuildCaveats(Dataset data, int lead) {
    this.data = data;
    this.lead = lead;
  }

  static List<Diagnostic> all(Dataset data, int lead, List<Row> routines) {
    BuildCaveats caveats = new BuildCaveats(data, lead);
    caveats.addSymbols(routines);
    caveats.addShared(routines);
    caveats.addUnoptimised();
    caveats.found.addAll(ofSources(data.profile()));
    return caveats.found;
  }

  /** How to get remarks, if the profile has none. */
  static List<Diagnostic> ofRemarks(Dataset data, List<String> producers) {
    if (!data.profile().build().remarks().isEmpty()) {
      return List.of();
    }
    return List.of(
        Diagnostic.note(
            "There are no compiler remarks. To see them beside the loops, compile with "
                + Producers.remarkFlags(producers.isEmpty() ? "" : producers.get(0))
                + " to jcollect or jprof."));
  }

  /** Warns of hot files whose loops cannot be found, given the rows by loop. */
  static List<Diagnostic> ofLoops(Dataset data, int lead, List<Row> rows) {
    Map<String, Double> shares = new TreeMap<>();
    for (Row row : rows) {
      String file = row.frame().file();
      if (!file.isEmpty()
          && !SystemPaths.isSystem(row.module().path())
          && !SystemPaths.isSystem(file)
          && !data.profile().sources().containsKey(file)) {
        shares.merge(
            OsText.baseName(file),
            row.counts().weight(lead) / (double) data.total().weight(lead),
            Double::sum);
      }
    }
    shares.values().removeIf(share -> !(share >= NOTABLE_SHARE));
    List<Diagnostic> found = new ArrayList<>();
    if (!shares.isEmpty()) {
      found.add(
          Diagnostic.warning(
              "Loops are found in the source, and the profile lacks "
                  + Names.some(shares.keySet(), 5)
                  + ". Name its folder with -I."));
    }
    if (rows.stream()
        .flatMap(row -> row.loop().stream())
        .anyMatch(loop -> loop.depth() == Outline.MAX_DEPTH)) {
      found.add(
          Diagnostic.note(
              "Loops that are nested over 200 deep count toward the one at that depth."));
    }
    return found;
  }

  /** Warns of stored texts that are not what was compiled. */
  public static List<Diagnostic> ofSources(Profile profile) {
    List<String> edited = new ArrayList<>();
    List<String> different = new ArrayList<>();
    List<String> moved = new ArrayList<>();
    Set<String> wrong = WrongSources.in(profile);
    for (SourceText source : profile.sources().values()) {
      if (wrong.contains(source.path()) || source.newerThanBinary()) {
        (source.failsChecksum() ? different : source.newerThanBinary() ? edited : moved)
            .add(OsText.baseName(source.path()));
      }
    }
    List<Diagnostic> found = new ArrayList<>();
    BiConsumer<List<String>, String> warn =
        (files, text) -> {
          if (!files.isEmpty()) {
            found.add(Diagnostic.warning(text + Names.some(files, 5) + REMEDY));
          }
        };
    warn.accept(
        edited, "Edited after the build, so the text shown for a line may be another line's: ");
    warn.accept(
        moved,
        "Not the text that was compiled (some of the code falls on blank lines), so lines and"
            + " loops may be wrong: ");
    warn.accept(
        different,
        "Not the text that was compiled (it fails the debug information's checksum), so lines"
            + " and loops may be wrong: ");
    return found;
  }

  private void addUnoptimised() {
    Counts sum = data.newCounts();
    Set<String> files = new HashSet<>();
    for (int cell = 0; cell < data.cells(); cell++) {
      Location location = data.location(cell);
      if (location.unoptimised()
          && !location.frames().isEmpty()
          && data.includes(data.context(cell))) {
        data.add(cell, sum);
        String file = location.frames().get(location.frames().size() - 1).file();
        files.add(file);
      }
    }
    List<String> names =
        files.stream()
            .filter(file -> !SystemPaths.isSystem(file))
            .map(OsText::baseName)
            .sorted()
            .distinct()
            .toList();
    double share = sum.weight(lead) / (double) data.total().weight(lead);
    if (share >= NOTABLE_SHARE) {
      warn(
          "Code that was built without optimisation has "
              + Numbers.percent(share)
              + " of "
              + data.measures().get(lead).name()
              + (names.isEmpty() ? "" : " (" + Names.some(names, 3) + ")")
              + ". Its profile says little of an optimised build: add -O2 or -O3.");
    }
  }

  private void addShared(List<Row> routines) {
    List<String> names =
        routines.stream()
            .filter(
                row ->
                    RoutineName.isShared(row.frame().fullName())
                        && !SystemPaths.isSystem(row.module().path())
                        && row.counts().weight(lead) >= NOTABLE_SHARE * data.total().weight(lead))
            .map(row -> row.frame().routine())
            .distinct()
            .toList();
    if (!names.isEmpty()) {
      note(
          "Several routines share the code of "
              + Names.some(names, 3)
              + ", so its counts are for all of them, and its lines are those of any one. To part"
              + " identical routines, build with -fno-ipa-icf and link without --icf.");
    }
  }

  private void addSymbols(List<Row> routines) {
    Map<String, double[]> shares = new LinkedHashMap<>(); // Without lines, and without routines.
    for (Row row : routines) {
      if (row.frame().file().isEmpty()
          && row.frame().routineFile().isEmpty()
          && row.module().isFile()
          && !FrameKind.isStub(row.frame().routine())) {
        double share = row.counts().weight(lead) / (double) data.total().weight(lead);
        double[] sums = shares.computeIfAbsent(row.module().path(), module -> new double[2]);
        sums[0] += share;
        sums[1] += row.frame().kind().isLabel() ? share : 0;
      }
    }
    if (data.profile().run().isImported()) {
      // The importer has said which binaries are missing, and a foreign file may just omit lines.
      Set<String> named =
          data.profile().locations().stream()
              .filter(location -> !location.symbol().isEmpty())
              .map(location -> data.profile().modules().get(location.module()).path())
              .collect(Collectors.toSet());
      shares.keySet().retainAll(named);
    }
    shares.forEach(
        (module, sums) -> {
          String name = OsText.baseName(module);
          if (sums[1] >= NOTABLE_SHARE && !roleOf(module).isEmpty()) {
            note(
                name
                    + ", with "
                    + Numbers.percent(sums[1])
                    + " of "
                    + data.measures().get(lead).name()
                    + ", is "
                    + roleOf(module));
          } else if (sums[1] >= NOTABLE_SHARE) {
            note(
                name
                    + " is stripped, so "
                    + Numbers.percent(sums[1])
                    + " of "
                    + data.measures().get(lead).name()
                    + " has no routine: "
                    + (SystemPaths.isSystem(module)
                        ? "install its debug package."
                        : "build it with -g, and do not strip it."));
          } else if (sums[0] >= NOTABLE_SHARE && !SystemPaths.isSystem(module)) {
            warn(
                name
                    + " has code with no line information: add -g to its build, which does not slow"
                    + " it.");
          }
        });
  }

  /** For a library whose symbols would tell a user nothing; or empty. */
  private static String roleOf(String module) {
    String name = OsText.baseName(module);
    if (name.matches("lib[gi]?omp5?[.-].*")) {
      return "the OpenMP runtime. That is usually threads spinning as they wait;"
          + " OMP_WAIT_POLICY=passive makes them sleep.";
    } else if (RuntimeFrames.isOfMpi(module)) {
      return "part of MPI. That is usually ranks polling as they wait; -mpi and jprof mpi show"
          + " where.";
    }
    return name.startsWith("libcuda.so")
        ? "NVIDIA's driver. That is usually CUDA starting, copying, or waiting for the device;"
            + " -cuda and jprof gpu show which."
        : "";
  }

  private void warn(String text) {
    found.add(Diagnostic.warning(text));
  }

  private void note(String text) {
    found.add(Diagnostic.note(text));
  }
}
