package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.readers.remarks.BadInputTest.JSON;
import static jcollect.readers.remarks.BadInputTest.REMARK;
import static jcollect.readers.remarks.BadInputTest.gzip;
import static jcollect.readers.remarks.BadInputTest.logs;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPOutputStream;
import jcollect.events.base.UserError;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Remarks that are huge, or damaged at random. */
class BadInputIT {
  @TempDir Path folder;

  @Test
  void inflationIsBounded() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(REMARK.getBytes(UTF_8));
      byte[] filler = "x".repeat(1 << 20).getBytes(UTF_8);
      for (int i = 0; i < 80; i++) {
        out.write(filler);
      }
    }
    Reading reading = Reading.of(folder, packed.toByteArray());
    assertEquals(1, reading.remarks().size());
    assertContains(reading.warnings(), InflationLimit.EXCEEDED);
  }

  @Test
  void aBinaryFromAPipeIsLimited() throws Exception {
    Shell.output(folder, "mkfifo pipe");
    Path pipe = folder.resolve("pipe");
    byte[] binary = Arrays.copyOf("\177ELF".getBytes(UTF_8), (128 << 20) + 1);
    FutureTask<Path> writer = new FutureTask<>(() -> Files.write(pipe, binary));
    new Thread(writer).start();
    assertContains(assertThrows(UserError.class, () -> Reading.of(pipe)).getMessage(), "than 128");
    assertEquals(pipe, writer.get());
  }

  /** Cuts, changes and splices, from a fixed seed: no exception, and the count is true. */
  @Test
  void damageIsSurvived() throws IOException {
    List<byte[]> samples = new ArrayList<>(logs().map(log -> log.getBytes(UTF_8)).toList());
    samples.addAll(List.of(JSON.getBytes(UTF_8), gzip(JSON.getBytes(UTF_8)), CcffTest.sample()));
    byte[] signs = "\n\n  :,()[]<>{}'\"\\-/*#_.09EIZ\033\0é".getBytes(ISO_8859_1);
    Random random = new Random(1);
    for (int round = 0; round < Integer.getInteger("jcollect.fuzzRounds", 3000); round++) {
      byte[] bytes = samples.get(round % samples.size()).clone();
      for (int changes = random.nextInt(12); changes > 0; changes--) {
        int at = random.nextInt(bytes.length);
        int from = random.nextInt(bytes.length);
        switch (random.nextInt(3)) {
          case 0 -> bytes[at] = signs[random.nextInt(signs.length)];
          case 1 ->
              System.arraycopy(
                  bytes,
                  from,
                  bytes,
                  at,
                  Math.min(random.nextInt(60), bytes.length - Math.max(at, from)));
          default ->
              System.arraycopy(
                  bytes,
                  Math.min(at + 1 + from % 9, bytes.length),
                  bytes,
                  at,
                  Math.max(0, bytes.length - at - 1 - from % 9));
        }
      }
      int length = random.nextBoolean() ? bytes.length : random.nextInt(bytes.length);
      Reading reading = Reading.of(folder, Arrays.copyOf(bytes, length));
      assertEquals(reading.remarks().size(), reading.found().remarks());
      assertFalse(reading.remarks().isEmpty() && reading.warnings().isEmpty());
    }
  }
}
