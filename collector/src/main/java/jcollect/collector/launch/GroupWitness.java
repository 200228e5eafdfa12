package jcollect.collector.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Spawn;
import jcollect.events.base.Environment;

/**
 * Tells a signal that was sent to jcollect alone from one that the program got too.
 *
 * <p>A terminal, {@code timeout} and batch schedulers signal a whole process group or job. Passing
 * such a signal on would deliver it twice, and a second SIGINT or SIGUSR1 often means "abort". No
 * field of a signal says how it was addressed, so an idle {@code cat} stands in our group with all
 * signals blocked: what is pending there went to everyone. It ends when our end of its pipe closes.
 */
final class GroupWitness implements AutoCloseable {
  private int pid;
  private int pipe = -1;

  GroupWitness() {
    start();
  }

  /** The signals that the group has been sent since the last call. */
  long takeSeen() {
    long seen;
    try {
      seen = Signals.maskIn(Files.readString(Path.of("/proc/" + pid + "/status")), "ShdPnd:");
    } catch (IOException noWitness) {
      return 0;
    }
    if (seen != 0) { // A pending signal stays pending, so this witness is used up.
      close();
      start();
    }
    return seen;
  }

  private void start() {
    Environment standard = new Environment(List.of("PATH=/bin:/usr/bin:" + System.getenv("PATH")));
    int[] ends = Libc.pipe(0);
    try (Spawn spawn = new Spawn(-1L, 0)) {
      spawn.duplicate(ends[0], 0);
      spawn.open(1, "/dev/null", Libc.O_WRONLY);
      spawn.keepOnly(Set.of(0, 1));
      pid =
          spawn.start(
              standard.findProgram("cat").orElse("cat"), List.of("cat"), standard.entries());
    }
    Libc.close(ends[0]);
    pipe = ends[1];
  }

  @Override
  public void close() {
    Libc.close(pipe);
    if (pid > 0) {
      Spawn.end(pid);
    }
    pipe = -1;
    pid = 0;
  }
}
