package jcollect.collector.perf;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jcollect.collector.linux.Libc;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** {@code -control}: a FIFO that takes one command a line. */
final class ControlFifo implements AutoCloseable {
  private static final int LONGEST_LINE = 256;
  private static final int S_IFMT = 0170000;
  private static final int S_IFIFO = 0010000;

  private final Path path;
  private final boolean madeHere;
  private final int fd;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  /** Makes it if it is not there. We hold both ends, so no writer waits while we run. */
  ControlFifo(String name) {
    path = OsText.path(name);
    byte[] bytes = Libc.string(OsText.name(path));
    madeHere = Libc.mkfifo(bytes, 0600) == 0;
    int errno = Libc.errno();
    String problem = "cannot use -control " + name;
    try {
      if (((int) Files.getAttribute(path, "unix:mode") & S_IFMT) != S_IFIFO) {
        throw new UserError(problem, "it exists, and is not a FIFO", "name a FIFO, or a new file");
      }
    } catch (IOException e) {
      throw new UserError(problem, Libc.reason(errno), "name one in a folder that you can write");
    }
    fd = Libc.open(bytes, Libc.O_RDWR | Libc.O_NONBLOCK | Libc.O_CLOEXEC);
    if (fd < 0) {
      throw new UserError(problem, Libc.reason(Libc.errno()), "name a FIFO of your own");
    }
  }

  int descriptor() {
    return fd;
  }

  /** The commands that have come, in lower case. A writer's last needs no line end. */
  List<String> commands() {
    List<String> commands = new ArrayList<>();
    long[] words = new long[512];
    long count = Libc.read(fd, words, 8L * words.length);
    for (int i = 0; i < count; i++) {
      int next = (int) (words[i / 8] >>> (8 * (i % 8))) & 0xff;
      if (next == '\n' || next == 0) {
        endLine(commands);
      } else if (line.size() < LONGEST_LINE && (line.size() > 0 || next > ' ')) {
        line.write(next);
      } else if (line.size() == LONGEST_LINE && next > ' ') {
        line.writeBytes(OsText.encode("...")); // So that it passes for no command.
      }
    }
    if (count < 8L * words.length) {
      endLine(commands);
    }
    return commands;
  }

  private void endLine(List<String> commands) {
    String command = line.size() == 0 ? "" : OsText.decode(line.toByteArray()).strip();
    line.reset();
    if (!command.isEmpty()) {
      commands.add(command.toLowerCase(Locale.ROOT));
    }
  }

  @Override
  public void close() {
    try {
      if (madeHere) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      // An idle FIFO is all that is left.
    }
    Libc.close(fd);
  }
}
