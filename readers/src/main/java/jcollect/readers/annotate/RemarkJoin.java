package jcollect.readers.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jcollect.events.base.OsText;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Remark;
import jcollect.events.profile.SystemPaths;
import jcollect.readers.remarks.RemarkFiles;

/**
 * Keeps, of all the remarks that pass, those on sampled code; each once, under that code's names.
 */
final class RemarkJoin implements Consumer<Remark> {
  private static final int MAX_ON_A_LINE = 2000;
  private static final int MAX_OF_A_KIND = 200_000;
  private static final int MAX_WARNINGS = 10;

  private final SampledCode code;
  private final FileMatches files;
  private final Set<Remark> kept = new LinkedHashSet<>();
  private final Map<String, List<Frame>> routines = new HashMap<>();
  private final List<Compilation> compilations = new ArrayList<>();
  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final Map<String, IntIntHashMap> countsByFile = new HashMap<>();
  private int others;
  private boolean overflowed;
  private boolean workingOverflowed;
  private boolean anyOffered;

  RemarkJoin(SampledCode code) {
    this.code = code;
    files = new FileMatches(code.files());
  }

  boolean wants(String file) {
    return file.isEmpty() || code.lacksLines() || !files.closest(file).isEmpty();
  }

  void add(RemarkFiles.Found found) {
    compilations.addAll(found.compilations());
    diagnostics.addAll(found.warnings());
    anyOffered |= found.remarks() > 0;
  }

  void add(Diagnostic diagnostic) {
    diagnostics.add(diagnostic);
  }

  @Override
  public void accept(Remark remark) {
    boolean decisive = !remark.gist().isEmpty();
    boolean byFile = !files.closest(remark.file()).isEmpty();
    boolean wanted =
        byFile
            ? decisive || !SystemPaths.isSystem(files.closest(remark.file()).get(0))
            : routines(remark).stream()
                .anyMatch(frame -> remark.file().isEmpty() || SampledCode.home(frame).isEmpty());
    if (wanted) {
      keep(remark, decisive);
    }
  }

  /** What decides something has its own room, so that no flood of notes can crowd it out. */
  private void keep(Remark remark, boolean decisive) {
    IntIntHashMap counts = countsByFile.computeIfAbsent(remark.file(), file -> new IntIntHashMap());
    int place = decisive ? remark.line() : ~remark.line();
    if (counts.get(place) == MAX_ON_A_LINE
        || (decisive ? kept.size() - others : others) == MAX_OF_A_KIND) {
      overflowed |= decisive;
      workingOverflowed |= !decisive;
    } else if (kept.add(remark)) {
      counts.addTo(place, 1);
      others += decisive ? 0 : 1;
    }
  }

  private List<Frame> routines(Remark remark) {
    if (routines.size() > MAX_OF_A_KIND) {
      routines.clear();
    }
    return remark.routine().isEmpty()
        ? List.of()
        : routines.computeIfAbsent(remark.routine(), code::named);
  }

  Annotations result() {
    Map<String, String> settled =
        files.settle(kept.stream().map(Remark::file).collect(Collectors.toSet()));
    Set<Remark> placed = new LinkedHashSet<>();
    for (Remark remark : kept) {
      place(remark, settled).ifPresent(placed::add);
    }
    diagnostics.addAll(files.warnings().stream().limit(MAX_WARNINGS).toList());
    if (overflowed || workingOverflowed) {
      diagnostics.add(
          new Diagnostic(
              overflowed ? Diagnostic.Level.WARNING : Diagnostic.Level.NOTE,
              (overflowed ? "Remarks" : "Notes of the compiler's working")
                  + " beyond the limit (2,000 on a line, and 200,000 in all) are left out. jprof"
                  + " remarks LOG lists them."));
    }
    if (anyOffered && placed.isEmpty() && files.warnings().isEmpty()) {
      diagnostics.add(
          Diagnostic.warning(
              "None of the compiler's remarks is on sampled code. Check that they come from this"
                  + " program's build, and that it was built with -g."));
    }
    Set<String> names =
        placed.stream().map(remark -> OsText.baseName(remark.file())).collect(Collectors.toSet());
    return new Annotations(
        List.copyOf(placed),
        compilations.stream()
            .filter(each -> names.contains(OsText.baseName(each.file())))
            .distinct()
            .toList(),
        List.copyOf(diagnostics));
  }

  /** With no line table to say where a file is, the current folder is the one place to try. */
  private static String here(String file) {
    return !file.isEmpty() && Files.isRegularFile(OsText.path(file))
        ? OsText.name(OsText.path(file).normalize())
        : file;
  }

  private Optional<Remark> place(Remark remark, Map<String, String> settled) {
    List<String> closest = files.closest(remark.file());
    if (closest.size() == 1) {
      return Optional.ofNullable(settled.get(remark.file()))
          .map(file -> remark.in(file, remark.routine()));
    }
    // The routine settles a tie, and stands in for a file that the log or the binary does not name.
    List<Frame> frames = routines(remark);
    List<String> homes =
        frames.stream()
            .map(SampledCode::home)
            .filter(
                home ->
                    closest.isEmpty()
                        ? remark.file().isEmpty() || home.isEmpty()
                        : closest.contains(home))
            .distinct()
            .toList();
    if (homes.size() == 1) {
      return Optional.of(
          remark.in(homes.get(0).isEmpty() ? here(remark.file()) : homes.get(0), remark.routine()));
    }
    files.noteTie(
        closest.isEmpty() ? remark.routine() : remark.file(), closest.isEmpty() ? homes : closest);
    return Optional.empty();
  }
}
