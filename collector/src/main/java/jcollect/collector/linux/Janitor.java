package jcollect.collector.linux;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import jcollect.events.base.OsText;

/**
 * An idle shell that removes a temporary file or folder if we cannot: it wakes when our end of its
 * pipe closes, as SIGKILL too makes it do. It has a process group of its own, and none of the
 * program's descriptors. If it cannot be started, we go without.
 */
public final class Janitor {
  private int pid;
  private int pipe;

  /** Takes a descriptor whose lock must last as long as the janitor does, or -1. */
  public Janitor(Path path, int lock) {
    int[] ends = Libc.pipe(0);
    try (Spawn spawn = new Spawn(0, 0)) {
      spawn.leaveGroup();
      spawn.duplicate(ends[0], 0);
      spawn.open(1, "/dev/null", Libc.O_WRONLY);
      spawn.duplicate(1, 2);
      spawn.duplicate(lock < 0 ? 1 : lock, 3);
      spawn.keepOnly(Set.of(0, 1, 2, 3));
      pid =
          spawn.start(
              "/bin/sh",
              List.of("sh", "-c", script(), "jcollect-janitor", OsText.name(path)),
              List.of("PATH=/bin:/usr/bin:" + System.getenv("PATH")));
    }
    Libc.close(ends[0]);
    pipe = ends[1];
  }

  private static String script() {
    try (InputStream in = requireNonNull(Janitor.class.getResourceAsStream("janitor.sh"))) {
      return OsText.decode(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sets it to work now. */
  void wake() {
    Libc.close(pipe);
    pipe = -1;
  }

  /** There is nothing left for it to do. */
  public void dismiss() {
    if (pid > 0) {
      Spawn.end(pid);
    }
    pid = 0;
    wake();
  }
}
