package jcollect.events.base;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import jcollect.testing.Shell;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OsTextTest {
  @Property
  void anyBytesSurviveTheRoundTrip(@ForAll byte[] bytes) {
    assertArrayEquals(bytes, OsText.encode(OsText.decode(bytes)));
  }

  @Test
  void aFileWhoseNameIsNotUtf8IsFound(@TempDir Path folder) throws IOException {
    Shell.output(folder, "echo -n found > $'caf\\xe9 \\xf0\\x9f\\x98\\x80?'");
    String name = folder + "/" + OsText.decode(HexFormat.of().parseHex("636166e920f09f98803f"));
    assertEquals("found", Files.readString(OsText.path(name)));
    assertEquals(name, OsText.name(OsText.path(name)));
    Files.delete(OsText.path(name));
  }
}
