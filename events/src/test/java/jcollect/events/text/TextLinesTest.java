package jcollect.events.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import jcollect.events.base.OsText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextLinesTest {
  /** Gives at most so many bytes a call, as a pipe may. */
  private static TextLines open(byte[] bytes, int step) throws IOException {
    return new TextLines(
        Utf8.of(
            new ByteArrayInputStream(bytes) {
              @Override
              public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, step));
              }
            }));
  }

  private static TextLines open(String text) throws IOException {
    return open(text.getBytes(UTF_8), Integer.MAX_VALUE);
  }

  private static List<String> all(TextLines lines) throws IOException {
    List<String> found = new ArrayList<>();
    for (String line = lines.next(); line != null; line = lines.next()) {
      found.add(line);
      assertEquals(found.size(), lines.number());
    }
    return found;
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", "\r\r\n"})
  void everyEncodingAndLineEndGivesTheSameLines(String ending) throws IOException {
    for (List<String> lines :
        List.of(
            List.<String>of(),
            List.of(""),
            List.of("a"),
            List.of("", " b\t", "", "", "gr\u00f6\u00dfe", "\ud83d\ude00", ""))) {
      StringBuilder text = new StringBuilder();
      lines.forEach(line -> text.append(line).append(ending));
      for (int step : new int[] {1, 2, 3, 100}) {
        assertEquals(lines, all(open(text.toString().getBytes(UTF_8), step)));
        for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
          assertEquals(lines, all(open(("\ufeff" + text).getBytes(charset), step)));
        }
      }
    }
  }

  @Test
  void bytesThatAreNotUtf8AreKept() throws IOException {
    byte[] latin = "\u00ef\u00bbcaf\u00e9.c".getBytes(ISO_8859_1);
    assertArrayEquals(latin, OsText.encode(open(latin, 100).next()));
  }

  @Test
  void lastLineTellsWhetherItWasEnded() throws IOException {
    TextLines lines = open("a\nb");
    assertEquals("a", lines.next());
    assertFalse(lines.wasUnended());
    assertEquals("b", lines.next());
    assertTrue(lines.wasUnended());
    assertNull(lines.next());
  }

  @Test
  void onlyLinesOverTheLimitAreCutAndTheNextIsWhole() throws IOException {
    String longest = "x".repeat(TextLines.MAX_LINE_BYTES);
    TextLines lines = open(longest + "\n" + longest + "y\r\n" + longest.repeat(3) + "\nend\n");
    assertTrue(longest.equals(lines.next()) && lines.cut().isEmpty());
    assertTrue(longest.equals(lines.next()), "one byte too long");
    assertTrue(longest.equals(lines.next()), "many buffers too long");
    assertEquals("end", lines.next());
    assertContains(lines.cut().orElseThrow().text(), "Line 2 ", "1 MiB");
  }

  @Test
  void coloursLinksAndUnfinishedEscapesAreDropped() throws IOException {
    TextLines lines =
        open("\033[01;31m\033[Ka\033(B \033]8;;url\007b\033]8;;\033\\ c\033[1\nnext\n");
    assertTrue(lines.advance());
    lines.dropEscapes();
    assertEquals("a b c", lines.text(lines.start(), lines.end()));
    assertEquals("next", lines.next());
  }
}
