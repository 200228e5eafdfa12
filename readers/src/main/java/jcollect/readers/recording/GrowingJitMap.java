package jcollect.readers.recording;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import jcollect.events.base.OsText;
import jcollect.readers.binary.space.JitMap;

/** Reads a process's {@code /tmp/perf-PID.map} as it grows. */
final class GrowingJitMap {
  /** Files are stamped by a coarser clock than ours. */
  private static final long CLOCK_SLACK_MILLIS = 1000;

  private static final int MAX_LINE_BYTES = 1 << 16;

  final JitMap names = new JitMap();

  private final Path file;
  private final long startMillis;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long position;

  GrowingJitMap(int pid, long startMillis) {
    file = Path.of("/tmp/perf-" + pid + ".map");
    this.startMillis = startMillis;
  }

  void readMore() {
    try {
      PosixFileAttributes found =
          Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
      if (found.size() == position || !isThisRuns(found)) {
        return;
      }
      if (found.size() < position) {
        position = 0;
        line.reset();
      }
      try (InputStream in = new BufferedInputStream(Files.newInputStream(file, NOFOLLOW_LINKS))) {
        in.skipNBytes(position);
        for (int next; position < found.size() && (next = in.read()) >= 0; position++) {
          if (next == '\n') {
            names.add(OsText.decode(line.toByteArray()));
            line.reset();
          } else if (line.size() < MAX_LINE_BYTES) {
            line.write(next);
          }
        }
      }
    } catch (IOException absent) {
      // Most programs write no map.
    }
  }

  /** Anyone can write in {@code /tmp}, and an earlier process may have had the same number. */
  private boolean isThisRuns(PosixFileAttributes found) throws IOException {
    return found.isRegularFile()
        && found.lastModifiedTime().toMillis() >= startMillis - CLOCK_SLACK_MILLIS
        && found.owner().equals(Files.getOwner(Path.of("/proc/self")));
  }
}
