package jcollect.events.output;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets one command at a time decide what becomes of a name. It is a hidden folder beside the name,
 * since making one is atomic on every shared file system, as file locks are not.
 */
final class NameLock implements AutoCloseable {
  /** It is held for milliseconds, so one that is this old was left by a kill. */
  private static final long ABANDONED_MILLIS = 10_000;

  private static final long RETRY_NANOS = 10_000_000;

  private final Path folder;
  private long seenModified;
  private long seenSince;
  private boolean held;

  NameLock(Path name) {
    folder = name.resolveSibling(".jcollect-lock-" + name.getFileName().toString().hashCode());
  }

  /** Returns false, after a pause, if another command has it. */
  boolean tryToTake() {
    try {
      Files.createDirectory(folder);
      held = true;
    } catch (FileAlreadyExistsException another) {
      // Our own clock times it, since the file server's may differ.
      long modified = EarlierProfile.modifiedMillis(folder);
      seenSince =
          modified == seenModified && modified != 0 ? seenSince : System.currentTimeMillis();
      seenModified = modified;
      held = System.currentTimeMillis() - seenSince > ABANDONED_MILLIS;
      LockSupport.parkNanos(RETRY_NANOS);
    } catch (IOException unwritable) {
      return true; // Then no one can displace the name either.
    }
    return held;
  }

  @Override
  public void close() {
    try {
      if (held) {
        Files.deleteIfExists(folder);
      }
    } catch (IOException anotherUsers) {
      // It was abandoned, and only delays the next command.
    }
  }
}
