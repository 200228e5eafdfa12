package jcollect.collector.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.SpanSite;

/** What the user must know of a run, from the companions' messages and their finished ledgers. */
final class LedgerDoubts {
  private static final long ABORTED = 2;

  private final Path folder;
  private final Set<SpanSite.Kind> seen = EnumSet.noneOf(SpanSite.Kind.class);
  private final Set<String> inRegions = new TreeSet<>();
  private final BitSet aborted = new BitSet();
  private final BitSet unfinalized = new BitSet();
  private long missed;
  private long unmarkedThreads;

  LedgerDoubts(Path folder) {
    this.folder = folder;
  }

  void add(LedgerFile file) {
    missed += file.missed();
    unmarkedThreads += file.unmarkedThreads();
    for (LedgerFile.Entry entry : file.entries()) {
      seen.add(entry.kind());
      if (entry.kind() == SpanSite.Kind.TEAM && entry.since() != 0) {
        inRegions.add(OsText.baseName(file.program()));
      } else if (entry.kind() == SpanSite.Kind.RANK && entry.index() >= 0) {
        int rank = (int) entry.index() & Integer.MAX_VALUE;
        aborted.set(
            rank,
            aborted.get(rank)
                || entry.amounts().get(entry.names().indexOf(Amount.STAGE)) == ABORTED);
        unfinalized.set(rank, unfinalized.get(rank) || entry.since() != 0);
      }
    }
  }

  /** Takes whether the command has ended, as opposed to the recording, and whether by a signal. */
  List<Diagnostic> all(List<Companion> companions, boolean ended, boolean killed) {
    List<Diagnostic> all = new ArrayList<>();
    for (Companion companion : companions) {
      whyNothing(companion)
          .ifPresent(
              why -> all.add(Diagnostic.warning(companion.option() + " saw nothing: " + why)));
    }
    List<String> partial = new ArrayList<>();
    if (ended && !inRegions.isEmpty()) {
      partial.add(
          Names.some(inRegions, 3)
              + " ended inside a parallel region. That instance counts until then.");
    } else if (killed && seen.contains(SpanSite.Kind.TEAM)) {
      partial.add("The program was ended by a signal. Its regions count until then.");
    }
    if (!aborted.isEmpty()) {
      partial.add("MPI_Abort was called by " + RankSet.describe(aborted) + ".");
    }
    if (ended && !unfinalized.isEmpty()) {
      partial.add(
          "MPI_Finalize was never reached by "
              + RankSet.describe(unfinalized)
              + ". Calls count until the process ended.");
    }
    if (missed > 0) {
      partial.add(
          missed
              + " regions, waits or calls are in no total: a thread can have 131,072 different"
              + " ones, and teams nested 256 deep.");
    }
    if (message("no-room").isPresent()) {
      partial.add(
          "Some threads' regions and calls are missing: they could not make their files in "
              + folder.getParent()
              + ". Free some space there, or raise ulimit -f, -n or -v.");
    }
    partial.forEach(text -> all.add(Diagnostic.partial(text)));
    warnings().forEach(text -> all.add(Diagnostic.warning(text)));
    return all;
  }

  private Optional<String> whyNothing(Companion companion) {
    if (message(companion.word()).isEmpty()) {
      return Optional.of(
          "its library was not loaded. The program may be static or setuid, or started without"
              + " LD_PRELOAD.");
    } else if (companion == Companion.MPI) {
      return seen.contains(SpanSite.Kind.CALL)
          ? Optional.empty()
          : Optional.of(
              "no process on this node called MPI. If the library is linked statically, link it as"
                  + " a shared one; if the ranks run on other nodes, put jcollect after the"
                  + " launcher: mpirun jcollect -mpi PROGRAM.");
    } else if (seen.contains(SpanSite.Kind.TEAM)) {
      return Optional.empty();
    }
    return Optional.of(
        message("ompt").isEmpty() && message("forked").isPresent()
            ? message("forked").orElse("")
                + " ran regions but started no tool. Unset OMP_TOOL, or use a runtime that was"
                + " built with OMPT."
            : "the program opened no parallel region. Build it with -fopenmp, and link the"
                + " runtime as a shared library.");
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    BiConsumer<String, String> warn =
        (what, text) -> message(what).ifPresent(about -> warnings.add(text.replace("{}", about)));
    warn.accept(
        "other-runtime",
        "Two OpenMP runtimes ran in one process, and only the first to start is followed: the"
            + " regions of {} count as serial time. Their threads also compete, so link all parts"
            + " against one runtime.");
    warn.accept(
        "second-libgomp",
        "Two OpenMP runtimes ran in one process: libgomp, and another copy in {}. Both are"
            + " followed, but their threads compete: link all parts against one.");
    warn.accept(
        "other-tool",
        "OpenMP takes one tool, so OMP_TOOL_LIBRARIES={} was not started. Leave out -openmp to use"
            + " it.");
    warn.accept(
        "ompt-lacking",
        "The OpenMP runtime does not report all its waits, so some may count as work.");
    warn.accept(
        "too-many-tasks",
        "Only the first 4,096 task constructs are followed. The others count as whatever their"
            + " thread was waiting in.");
    warn.accept(
        "unknown-mpi",
        "{} is neither Open MPI nor of MPICH's family, so calls are timed without bytes or peers.");
    warn.accept(
        "wide-integers",
        "{} has Fortran integers of 8 bytes, so calls from Fortran are timed without bytes or"
            + " peers.");
    if (unmarkedThreads > 0) {
      warnings.add(
          "The program keeps starting threads. All are timed, but the events of "
              + unmarkedThreads
              + " of them, beyond a process's first 256, are in no region or call.");
    }
    return warnings;
  }

  private Optional<String> message(String what) {
    try {
      return Optional.of(OsText.name(Files.readSymbolicLink(folder.resolve(what))));
    } catch (IOException notSaid) {
      return Optional.empty();
    }
  }
}
