package jcollect.events.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.store.ProfileEnds;
import jcollect.events.store.ProfileWriter;
import org.jspecify.annotations.Nullable;

/**
 * Any file that we write for a user. It has a hidden name until it is committed, so work that is
 * refused or fails displaces nothing; and it is its owner's alone until it is closed, when all its
 * inputs are known, or until it is shared. A device or a pipe is simply written to.
 */
public final class NewFile implements AutoCloseable {

  /** How the user names another. */
  private final String option;

  private final String name;
  private final @Nullable RankFolder ranks;
  private @Nullable Claim claim;
  private @Nullable OutputStream stream;
  private @Nullable FileChannel channel;
  private @Nullable Path file;
  private @Nullable Object identity;
  private int mode;
  private boolean committed;

  /** Null until {@link #share}. */
  private Privacy.@Nullable Output shared;

  private int sharedMode;

  private int notesSeen;

  /**
   * Throws if the name is the user's, and cannot be had.
   *
   * @param ranks if the name is that of a folder which a job's ranks share
   * @param inUse files that the command reads or runs, which must stay where they are
   */
  public NewFile(
      OutputName wanted,
      FileKind kind,
      Author author,
      @Nullable RankFolder ranks,
      List<String> inUse) {
    option = kind.option();
    this.name = wanted.text();
    this.ranks = ranks;
    try {
      Path given = OsText.path(name);
      boolean isStream =
          name.startsWith("/dev/std")
              || name.startsWith("/dev/fd/")
              || (Files.exists(given) && !Files.isRegularFile(given) && !Files.isDirectory(given));
      Optional<UserError> refusal =
          isInUse(given, inUse)
              ? Optional.of(
                  refusal(
                      "that is the program, a file that it has open, or the file being read",
                      "name another file with " + option))
              : isStream ? Optional.empty() : refusalOfContent(given, kind);
      if (refusal.isPresent() && wanted.origin() == OutputName.Origin.GIVEN) {
        throw refusal.get();
      } else if (isStream && ranks == null) {
        stream = Files.newOutputStream(given, StandardOpenOption.WRITE, StandardOpenOption.APPEND);
      } else {
        claim = new Claim(Siblings.place(given, kind), kind, author);
        if (refusal.isPresent() || wanted.origin() == OutputName.Origin.SPOKEN_FOR) {
          claim.concede();
        } else if (wanted.origin() == OutputName.Origin.REDRAFTED) {
          claim.supersede();
        }
        file = tryHiddenName(claim.place);
        keepModeOf(ranks == null ? given : given.resolve(ranks.fileName()), kind);
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static boolean isInUse(Path given, List<String> inUse) throws IOException {
    for (String other : Files.isRegularFile(given) ? inUse : List.<String>of()) {
      if (Files.exists(OsText.path(other)) && Files.isSameFile(given, OsText.path(other))) {
        return true;
      }
    }
    return false;
  }

  private Optional<UserError> refusalOfContent(Path given, FileKind kind) throws IOException {
    Path place = Siblings.place(given, kind);
    if (ranks != null && Files.isDirectory(place)) {
      return Optional.empty();
    } else if (ranks == null && name.endsWith("/")) {
      return Optional.of(refusal("it is a folder", "name a file with " + option));
    } else if (kind.mayReplace(place) || (ranks != null && !Files.isRegularFile(place))) {
      return Optional.empty();
    }
    return Optional.of(
        Files.isDirectory(place)
            ? refusal("it is a folder", "name a file with " + option)
            : refusal(
                FileKind.PROFILE.describes(place)
                    ? "it is a profile"
                    : "it exists, and is not " + kind.words(),
                "name another file with " + option + ", or remove that one"));
  }

  private UserError refusal(String observed, String remedy) {
    return new UserError("cannot write " + name, observed, remedy);
  }

  /** It is only tried, since we may yet be killed while helpers are built. That shows the umask. */
  private Path tryHiddenName(Path place) throws IOException {
    String hidden = hiddenName();
    // A user's folder may be all that we can write to, or on another file system than its parent.
    Path parent = place.resolveSibling("");
    boolean within =
        ranks != null
            && Files.isDirectory(place)
            && (!Files.isWritable(parent) || !sameDevice(place, parent));
    Path tried = Files.createFile(within ? place.resolve(hidden) : place.resolveSibling(hidden));
    mode = Privacy.mode(tried);
    Files.delete(tried);
    return tried;
  }

  private static boolean sameDevice(Path one, Path other) {
    try {
      return Files.getAttribute(one, "unix:dev").equals(Files.getAttribute(other, "unix:dev"));
    } catch (IOException justMoved) {
      return true;
    }
  }

  /**
   * What a user has closed to others stays so. An unfinished profile may never have been opened to
   * them.
   */
  private void keepModeOf(Path earlier, FileKind kind) {
    try {
      if (FileKind.isEmptyFile(earlier)
          || (Files.isRegularFile(earlier)
              && kind.describes(earlier)
              && (kind != FileKind.PROFILE || ProfileEnds.isFinished(earlier)))) {
        mode &= Privacy.mode(earlier) | 0700;
      }
    } catch (IOException justMoved) {
      // Then we do not replace it.
    }
  }

  /** Where it is now, unless it is a device or a pipe. */
  public Optional<Path> path() {
    return Optional.ofNullable(file);
  }

  /** The name that was wanted; for a rank, that of its file. */
  public String wantedName() {
    return ranks == null ? name : name.replaceFirst("/*$", "/") + ranks.fileName();
  }

  /** Creates it. Other commands see that it is in use until the stream is closed. */
  public OutputStream open() throws IOException {
    if (stream == null) {
      channel = create(requireNonNull(file));
      identity = identityOf(file);
      stream = new SoleWriter();
    }
    return stream;
  }

  private static FileChannel create(Path path) throws IOException {
    FileChannel made =
        FileChannel.open(
            path,
            Set.of(
                StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
            Privacy.ownerOnly());
    try {
      made.tryLock();
    } catch (IOException noLocks) {
      // Others go by its date instead.
    }
    return made;
  }

  /** What lies behind the open stream, unless that is a device or a pipe. */
  public Optional<ProfileWriter.Seekable> channel() {
    return channel == null ? Optional.empty() : Optional.of(this::guardedChannel);
  }

  /**
   * Opens it to others as far as its inputs so far allow, since we may be killed before closing it.
   */
  public synchronized void share() {
    try {
      if (file != null && channel != null && !wasDisplaced()) {
        notesSeen = Privacy.notes();
        shared = Privacy.Output.at(file);
        sharedMode = shared.allowed(mode);
        Privacy.open(file, sharedMode);
      }
    } catch (IOException justMoved) {
      // It stays its owner's.
    }
  }

  /**
   * The channel for the next write. Once a more private input has been read, that is a copy's: a
   * new mode alone would not stop those who have the file open.
   */
  private synchronized FileChannel guardedChannel() throws IOException {
    if (shared != null && notesSeen != Privacy.notes()) {
      notesSeen = Privacy.notes();
      Path own = requireNonNull(file);
      if (shared.allowed(sharedMode) != sharedMode && wasDisplaced()) {
        // A file that has been moved can be neither replaced nor closed to others.
        continueInCopy(own.resolveSibling(own.getFileName() + "." + ProcessHandle.current().pid()));
      } else if (shared.allowed(sharedMode) != sharedMode) {
        try {
          continueInCopy(own);
        } catch (IOException noRoom) {
          share();
        }
      }
    }
    return requireNonNull(channel);
  }

  private void continueInCopy(Path place) throws IOException {
    FileChannel old = requireNonNull(channel);
    Path hidden = place.resolveSibling(hiddenName());
    FileChannel copy = create(hidden);
    try {
      for (long done = 0, step = 1; done < old.position() && step > 0; done += step) {
        step = old.transferTo(done, old.position() - done, copy);
      }
      Files.move(hidden, place, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      copy.close();
      Files.deleteIfExists(hidden);
      throw e;
    }
    channel = copy;
    old.close();
    shared = null;
    if (place.equals(file)) {
      identity = identityOf(place);
      share();
    }
  }

  private static String hiddenName() {
    return ".jcollect-" + ProcessHandle.current().pid() + "-" + System.nanoTime();
  }

  public UserError unwritable(IOException cause) {
    return new UserError(
        "cannot write " + wantedName(), cause, "name a place that you can write to with " + option);
  }

  /** Gives it its name, or a free one beside that, and returns which. If it throws, it stays. */
  public String commit() throws IOException {
    committed = true;
    if (claim == null || file == null) {
      return name;
    }
    file = ranks == null ? claim.settle(file) : ranks.settle(file, claim);
    return file.equals(ranks == null ? claim.place : claim.place.resolve(ranks.fileName()))
        ? wantedName()
        : Siblings.spelling(file, name);
  }

  /** Whether it has been moved or removed since it got its name. */
  public boolean wasDisplaced() {
    try {
      return file != null && !Objects.equals(identity, identityOf(file));
    } catch (IOException removed) {
      return true;
    }
  }

  private static @Nullable Object identityOf(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  /** Removes it, unless it was committed. */
  @Override
  public void close() throws IOException {
    try {
      if (committed && file != null && !wasDisplaced()) {
        Privacy.open(file, mode);
      }
      if (stream != null) {
        stream.close();
      }
    } finally {
      if (!committed && file != null) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** Stops writing if the measured program takes the file for its own output. */
  private final class SoleWriter extends OutputStream {
    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      FileChannel own = requireNonNull(channel);
      if (own.size() != own.position()) {
        throw new IOException("another program has written to it");
      }
      Channels.newOutputStream(guardedChannel()).write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      requireNonNull(channel).close();
    }
  }
}
