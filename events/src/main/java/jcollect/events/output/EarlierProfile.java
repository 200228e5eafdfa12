package jcollect.events.output;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import jcollect.events.profile.Run;
import jcollect.events.store.ProfileEnds;

/** The profile, or folder of ranks, that has the name which a new one wants. */
final class EarlierProfile {
  /** A collector writes each second, but another node may see that a minute later. */
  private static final long SILENT_WRITER_MILLIS = 120_000;

  private final Path place;
  private final List<Path> files;
  private final Optional<Run> run;

  EarlierProfile(Path place) throws IOException {
    this.place = place;
    files =
        Files.isDirectory(place)
            ? RankFolder.ranksIn(place)
            : Files.isRegularFile(place) ? List.of(place) : List.of();
    run = files.isEmpty() ? Optional.empty() : ProfileEnds.run(files.get(0));
  }

  /** Its {@link ArrayTask}, or empty. */
  String task() {
    return run.isEmpty() ? "" : ArrayTask.nameIn(run.get().environment());
  }

  /** Whether its collector is still at work, or was when the newcomer began. */
  boolean isInUse(Author newcomer) throws IOException {
    if (run.isEmpty()) {
      return false;
    }
    long start = run.get().startEpochMillis();
    if (!isFromElsewhere(newcomer)
        && start >= newcomer.startMillis()
        && start <= System.currentTimeMillis()) {
      return true;
    }
    for (Path file : files) {
      if (isBeingWritten(file, newcomer)) {
        return true;
      }
    }
    return false;
  }

  /** Many parallel file systems have no locks, or none that another node sees. */
  private boolean isBeingWritten(Path file, Author newcomer) throws IOException {
    boolean lockTells = !isFromElsewhere(newcomer);
    try (FileChannel channel = FileChannel.open(file);
        FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true)) {
      if (lock == null) {
        return true;
      }
    } catch (OverlappingFileLockException otherSideOfOurSeries) {
      return true;
    } catch (IOException noLocks) {
      lockTells = false;
    }
    return !lockTells
        && Files.isReadable(file)
        && System.currentTimeMillis() - modifiedMillis(file) < SILENT_WRITER_MILLIS
        && !ProfileEnds.isFinished(file);
  }

  /**
   * Whether it is one of several that were recorded side by side, and so is no mere forerunner of
   * the newcomer. As NAME.old it would be lost at the next run.
   */
  boolean isOneOfSeveral(Author newcomer) throws IOException {
    if (run.isEmpty()) {
      return false;
    }
    if (!task().isEmpty() && !task().equals(newcomer.task())) {
      return true;
    }
    if (isFromElsewhere(newcomer) && !ProfileEnds.isFinished(files.get(0))) {
      return true;
    }
    for (Path sibling : run.get().isImported() ? List.<Path>of() : Siblings.of(place)) {
      if (modifiedMillis(sibling) > run.get().startEpochMillis()) {
        return true;
      }
    }
    return false;
  }

  private boolean isFromElsewhere(Author newcomer) {
    return !newcomer.host().isEmpty() && !run.orElseThrow().host().name().equals(newcomer.host());
  }

  /** 0 for one that has gone. */
  static long modifiedMillis(Path path) {
    try {
      return Files.getLastModifiedTime(path).toMillis();
    } catch (IOException gone) {
      return 0;
    }
  }
}
