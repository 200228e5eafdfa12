package jcollect.events.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "windows-1252"})
  void everyListedEncodingReadsAlike(String encoding) throws IOException {
    String text = "Gr\u00f6\u00dfe\n\n5 \u20ac";
    Path file = Files.write(folder.resolve("a"), text.replace("\n", "\r\n").getBytes(encoding));
    assertEquals(text, TextFile.read(file, 100));
  }

  @Test
  void fileOverTheLimitIsRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "1234\n");
    assertEquals("1234\n", TextFile.read(file, 5));
    assertContains(
        assertThrows(IOException.class, () -> TextFile.read(file, 4)).getMessage(), "4 bytes");
  }

  @Test
  void joinedGzipFilesAreReadWholeUpToTheLimit() throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (String member : new String[] {"one ", "two"}) {
      try (GZIPOutputStream out = new GZIPOutputStream(joined)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    assertEquals("one two", unpack(joined.toByteArray(), 7));
    assertThrows(GzipStream.TooLarge.class, () -> unpack(joined.toByteArray(), 6));
  }

  private static String unpack(byte[] packed, long limit) throws IOException {
    try (InputStream in = new GzipStream(new ByteArrayInputStream(packed), any -> limit)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
