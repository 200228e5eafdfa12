package jcollect.events.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Location;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Remark;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.StackNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Totals that change every second are always in the file, and do not make it grow. */
class CheckpointTest {
  private static final int SITES = 500;

  private final SpanTotal[] totals = new SpanTotal[SITES];
  private final Random random = new Random(1);
  private Path path;
  private FileChannel file;
  private ProfileWriter writer;
  private long seconds;

  @BeforeEach
  void begin(@TempDir Path folder) throws IOException {
    path = folder.resolve("p");
    file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    writer =
        new ProfileWriter(
            Channels.newOutputStream(file),
            ProfileFileTest.RUN,
            List.of(ProfileFileTest.TIME),
            List.of());
    writer.keepCheckpointsIn(() -> file);
    writer.add(new Context(writer.add(new ProcessImage(7, "/f/a", true)), 0, 7));
    for (int site = 0; site < SITES; site++) {
      writer.add(SpanSite.named(SpanSite.Kind.REGION, "r" + site));
    }
  }

  @AfterEach
  void close() throws IOException {
    file.close();
  }

  private void passASecond() {
    for (int site = 0; site < SITES; site++) {
      long start = 1_000_000_000L * seconds + random.nextInt(900_000_000);
      SpanTotal one =
          SpanTotal.ofSpan(
              SpanSite.named(SpanSite.Kind.REGION, "r" + site),
              0,
              start,
              start + random.nextInt(1_000_000));
      totals[site] = seconds == 0 ? one : totals[site].plus(one);
      writer.update(totals[site]);
    }
    writer.flush();
    seconds++;
  }

  private static Profile read(byte[] bytes) throws IOException {
    return ProfileReader.read(new ByteArrayInputStream(bytes), "p", samples -> {});
  }

  private void assertUpToDate() throws IOException {
    assertEquals(List.of(totals), read(Files.readAllBytes(path)).spans().totals());
  }

  @Test
  void everyFlushIsWholeAndTheFileGrowsByUnderAKilobyteASecond() throws IOException {
    while (seconds < 60) {
      passASecond();
      assertUpToDate();
    }
    long afterAMinute = Files.size(path);
    while (seconds < 360) {
      passASecond();
    }
    writer.finish(new Ending(0, 0, 10, 8, 1));
    assertUpToDate();
    assertTrue(Files.size(path) - afterAMinute < 300 * 1024, "grew to " + Files.size(path));
  }

  @Test
  void aCheckpointThatAKillToreLeavesTheOneBefore() throws IOException {
    while (seconds < 10) {
      passASecond();
    }
    List<SpanTotal> earlier = List.of(totals);
    byte[] before = Files.readAllBytes(path);
    passASecond();
    byte[] after = Files.readAllBytes(path);
    assertEquals(before.length, after.length);
    System.arraycopy(after, 0, before, 0, Arrays.mismatch(before, after) + 1000);
    assertEquals(earlier, read(before).spans().totals());
  }

  private static long sumOfCounts(byte[] bytes) throws IOException {
    long[] sum = {0};
    ProfileReader.read(
        new ByteArrayInputStream(bytes),
        "p",
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            sum[0] += batch.weight(row);
          }
        });
    return sum[0];
  }

  @Test
  void exactCountsAreInTheFileOnceAfterEveryFlushAndItGrowsWithTheLogarithmOfTime()
      throws IOException {
    int module = writer.add(new CodeModule("/f/a", ""));
    int location = writer.add(new Location(module, 0, "", List.of()));
    for (int stack = 0; stack < SITES; stack++) {
      writer.add(new StackNode(-1, location));
    }
    long sum = 0;
    long afterTenSeconds = 0;
    for (; seconds < 1000; seconds++) {
      for (int stack = 0; stack < SITES; stack++) {
        int count = 1 + random.nextInt(1_000_000);
        writer.addCount(0, 0, stack, 1_000_000 * seconds, count);
        sum += count;
      }
      writer.flush();
      if (seconds < 100 || seconds > 950) {
        assertEquals(sum, sumOfCounts(Files.readAllBytes(path)), "after " + seconds + " s");
      }
      afterTenSeconds = seconds < 10 ? Files.size(path) : afterTenSeconds;
    }
    writer.finish(new Ending(0, 0, 10, 8, 1));
    assertEquals(sum, sumOfCounts(Files.readAllBytes(path)));
    assertTrue(Files.size(path) < 20 * afterTenSeconds, "grew to " + Files.size(path));
  }

  @Test
  void countsDoNotPileUpInMemoryBetweenFlushes() throws IOException {
    int location =
        writer.add(new Location(writer.add(new CodeModule("/f/a", "")), 0, "", List.of()));
    int stacks = 2048;
    for (int stack = 0; stack < stacks; stack++) {
      writer.add(new StackNode(-1, location));
    }
    for (int thread = 1; thread <= PendingCounts.MOST_ROWS / stacks + 1; thread++) {
      int context = writer.add(new Context(0, thread, thread));
      for (int stack = 0; stack < stacks; stack++) {
        writer.addCount(0, context, stack, 0, 1);
      }
    }
    assertEquals(PendingCounts.MOST_ROWS, sumOfCounts(Files.readAllBytes(path)));
  }

  @Test
  void aRemarkCanBeTakenBack() throws IOException {
    Remark first =
        new Remark(
            "a.c",
            1,
            0,
            "",
            "gcc",
            Remark.Kind.DONE,
            Remark.Topic.VECTORISATION,
            Remark.Subject.LOOP,
            new Gist(Gist.Outcome.NOT_INLINED, "f<a: b>", "it is too large"),
            "text",
            "");
    Remark second = first.in("b.c", "");
    writer.add(first);
    writer.add(second);
    writer.withdraw(first);
    writer.flush();
    assertEquals(List.of(second), read(Files.readAllBytes(path)).build().remarks());
  }
}
