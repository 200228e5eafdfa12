package jcollect.collector.launch;

import java.util.concurrent.FutureTask;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Scratch;
import jcollect.collector.linux.Spawn;
import jcollect.events.base.Threads;

/**
 * Lets the program inherit an ignored SIGCHLD, without losing its exit status.
 *
 * <p>We must ignore SIGCHLD while the child is cloned, and must not by the time it exits, or the
 * kernel reaps it unseen. So the child opens a FIFO twice before its exec: the first opening tells
 * us that it exists, and the second holds it until we have stopped ignoring.
 */
final class IgnoredChildGate {
  private IgnoredChildGate() {}

  static int start(Spawn spawn, Command command, Inheritance inheritance) {
    try (Scratch scratch = Scratch.brief(inheritance.environment().temporaryFolders())) {
      String fifo = scratch.name("gate");
      byte[] path = Libc.string(fifo);
      Libc.mkfifo(path, 0600);
      int spare = 3;
      while (inheritance.descriptors().contains(spare)) {
        spare++;
      }
      for (int mode : new int[] {Libc.O_RDONLY, Libc.O_WRONLY}) {
        spawn.open(spare, fifo, mode);
        spawn.close(spare);
      }
      Signals.setHandler(Signals.CHLD, Signals.SIG_IGN);
      FutureTask<int[]> keeper =
          new FutureTask<>(
              () -> {
                int writer = Libc.open(path, Libc.O_WRONLY | Libc.O_CLOEXEC);
                Signals.setHandler(Signals.CHLD, Signals.SIG_DFL);
                return new int[] {writer, Libc.open(path, Libc.O_RDONLY | Libc.O_CLOEXEC)};
              });
      Threads.start("gate", keeper);
      int pid = command.startWith(spawn);
      int release = Libc.open(path, Libc.O_RDWR | Libc.O_CLOEXEC); // If there never was a child.
      for (int fd : Threads.result(keeper)) {
        Libc.close(fd);
      }
      Libc.close(release);
      return pid;
    }
  }
}
