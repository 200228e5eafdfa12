package jcollect.events.output;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.events.base.OsText;
import jcollect.events.store.ProfileReader;

/**
 * The folder into which ranks that share an output name write.
 *
 * <p>The first rank of a job to arrive decides for all: it marks the folder as its job's, or makes
 * another whose name comes from the job. The rest need no lock. They race, on many nodes, so each
 * moves only what is its own, and every other step can safely be taken twice.
 *
 * @param size how many ranks the job has; 0 if unknown
 * @param job what all its ranks agree on, and no other job has; empty if there is nothing
 */
public record RankFolder(int rank, int size, String job) {
  private static final Pattern RANK_FILE = Pattern.compile("rank-([0-9]{1,8})\\.jprof");
  private static final String MARK = ".job-";

  String fileName() {
    return "rank-" + rank + ".jprof";
  }

  /** Whether it is a folder with ranks' profiles, and nothing else. */
  static boolean isOurs(Path folder) throws IOException {
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    List<Path> all = list(folder, file -> !isMark(file));
    return !all.isEmpty() && all.stream().allMatch(RankFolder::isRanks);
  }

  static List<Path> ranksIn(Path folder) throws IOException {
    return list(folder, RankFolder::isRanks);
  }

  private static List<Path> list(Path folder, Predicate<Path> wanted) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(wanted).toList();
    } catch (NoSuchFileException justMoved) {
      return List.of();
    }
  }

  private static boolean isRanks(Path file) {
    return rankOf(file) >= 0 && ProfileReader.isProfile(OsText.name(file));
  }

  private static boolean isMark(Path file) {
    return String.valueOf(file.getFileName()).startsWith(MARK) && FileKind.isEmptyFile(file);
  }

  private static int rankOf(Path file) {
    Matcher name = RANK_FILE.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? Integer.parseInt(name.group(1)) : -1;
  }

  /** Puts this rank's file into its job's folder, and returns where it is. */
  Path settle(Path written, Claim claim) throws IOException {
    String tag = HexFormat.of().toHexDigits(job.hashCode());
    String task = claim.author.task();
    Path apart = Siblings.named(claim.place, task.isEmpty() ? tag : task + "+" + tag);
    Path mark = claim.place.resolve(MARK + tag);
    try (NameLock lock = new NameLock(claim.place)) {
      boolean locked = false;
      while (!Files.exists(mark) && !Files.isDirectory(apart)) {
        if (!locked) {
          locked = lock.tryToTake();
        } else if (claim.isTaken(true)) {
          Files.createDirectories(apart);
        } else {
          prepare(claim);
          Files.createFile(mark);
        }
      }
      // Within the lock, so that the next job finds the folder in use.
      return enter(
          written, Files.exists(mark) ? claim : new Claim(apart, FileKind.PROFILE, claim.author));
    }
  }

  private static void prepare(Claim claim) throws IOException {
    if (!Files.isDirectory(claim.place)) {
      claim.putEarlierAside();
    } else if (isOurs(claim.place)) {
      claim.keepForGood();
    }
    Files.createDirectories(claim.place);
    for (Path mark : list(claim.place, RankFolder::isMark)) {
      Files.deleteIfExists(mark);
    }
  }

  /** An earlier run goes to NAME.old rank by rank. */
  private Path enter(Path written, Claim folder) throws IOException {
    if (rank == 0 && size > 0) {
      for (Path file : list(folder.place, file -> rankOf(file) >= size)) {
        vacate(file, folder);
      }
    }
    Path own = folder.place.resolve(fileName());
    return vacate(own, folder)
        ? Files.move(written, own, StandardCopyOption.ATOMIC_MOVE)
        : Siblings.moveToFree(written, own, "");
  }

  /** Returns whether the name is now free. */
  private static boolean vacate(Path file, Claim folder) throws IOException {
    if (!Files.exists(file) || FileKind.isEmptyFile(file)) {
      return true;
    } else if (!isRanks(file) || new EarlierProfile(file).isInUse(folder.author)) {
      return false;
    }
    Path old = folder.backup(true);
    if (Files.isRegularFile(old)) {
      removeFile(old);
    }
    Path kept = Files.createDirectories(old).resolve(file.getFileName());
    if (FileKind.PROFILE.mayReplace(kept)) {
      Files.move(file, kept, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Siblings.moveToFree(file, kept, "");
    }
    return true;
  }

  /** Removes a folder that {@link #isOurs}. */
  static void remove(Path folder) throws IOException {
    for (Path file : list(folder, file -> rankOf(file) >= 0 || isMark(file))) {
      Files.deleteIfExists(file);
    }
    Files.delete(folder);
  }

  /** Unlike {@link Files#delete}, it spares a folder that another rank has just put there. */
  private static void removeFile(Path path) throws IOException {
    try (DirectoryStream<Path> parent = Files.newDirectoryStream(path.resolveSibling(""))) {
      if (parent instanceof SecureDirectoryStream<Path> exact) {
        exact.deleteFile(path.getFileName());
      }
    } catch (FileSystemException anotherWasFaster) {
      // If it is still in the way, the next step says so.
    }
  }
}
