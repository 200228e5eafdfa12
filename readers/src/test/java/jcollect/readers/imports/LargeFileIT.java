package jcollect.readers.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import jcollect.events.base.UserError;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files are sparse. One of a terabyte could not be read to its end within any test. */
class LargeFileIT {
  private static final long TERABYTE = 1L << 40;

  @TempDir Path folder;

  private Path file(long size, String head, long at, String text) throws IOException {
    Path path = folder.resolve("job.log");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(0);
      file.setLength(size);
      file.write(head.getBytes(UTF_8));
      file.seek(at);
      file.write(("\n" + text).getBytes(UTF_8));
    }
    return path;
  }

  private static String refusal(Path file) {
    return assertThrows(UserError.class, () -> Imported.of(file)).getMessage();
  }

  @Test
  void whatIsNoProfileIsRefusedUnread() throws IOException {
    for (String head : new String[] {"", "\177ELF\2\1\1", "\1\2\3\4"}) {
      assertContains(refusal(file(TERABYTE, head, TERABYTE / 2, "")), "not a jcollect profile");
    }
    assertContains(refusal(file(TERABYTE, "a", 256, "ustar")), "archive");
    assertContains(
        refusal(file(TERABYTE, "step 1\n", TERABYTE / 2, PerfStatTest.PLAIN)),
        "over 256 MiB",
        "jprof - < FILE");
  }

  @Test
  void figuresAtTheEndOfALargeLogAreFound() throws IOException {
    long size = Formats.MAX_SEARCHED_BYTES + 1;
    Path log = file(size, "step 1\n", size - Formats.END_BYTES + 1, PerfStatTest.PLAIN);
    assertEquals(1234, Imported.of(log).weight("cache-misses"));
    Path timing = Shell.ROOT.resolve("test-data/gpu/timing-2015.log");
    assertEquals(
        Imported.of(timing).weights(),
        Imported.of(file(size, "step 1\n", size, Files.readString(timing))).weights());
  }

  @Test
  void aSmallerLogIsSearchedThroughout() throws IOException {
    Path log = file(3L * Formats.END_BYTES, "", Formats.END_BYTES + 9, PerfStatTest.PLAIN);
    assertEquals(1234, Imported.of(log).weight("cache-misses"));
  }
}
