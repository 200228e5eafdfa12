package jcollect.readers.recording;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import jcollect.testing.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The limits on modules, stacks and generated code, each of which leaves a warning. */
class CodeLimitsIT {
  /** Above any number that the kernel gives to a process. */
  private final int pid = ThreadLocalRandom.current().nextInt(1 << 23, Integer.MAX_VALUE);

  private final Path map = Path.of("/tmp/perf-" + pid + ".map");
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private Recording recording;

  @BeforeEach
  void begin() {
    Profile like = ProfileReader.read(Shell.ROOT + "/test-data/profiles/format-1.out", batch -> {});
    ProfileWriter writer = new ProfileWriter(bytes, like.run(), like.measures(), List.of());
    recording = Recording.imported(writer, System.currentTimeMillis(), false);
  }

  @AfterEach
  void removeTheMap() throws IOException {
    Files.deleteIfExists(map);
  }

  private Profile read() throws IOException {
    recording.flush();
    return ProfileReader.read(new ByteArrayInputStream(bytes.toByteArray()), "it", batch -> {});
  }

  private MappedCode generated() {
    return recording.code(FileIdentity.special(CodeModule.GENERATED), pid);
  }

  @Test
  void tooManyModules() throws IOException {
    for (int i = 1; i < MappedCode.MAX_FILES; i++) {
      recording.code(FileIdentity.special("[" + i + "]"), 0);
    }
    recording.location(recording.code(FileIdentity.special("[last]"), 0), 0);
    assertFalse(read().diagnostics().toString().contains("10,000"));
    recording.location(recording.code(FileIdentity.of("/bin/sh", "", 0), 0), 0);
    assertContains(read().diagnostics().toString(), "over the limit of 10,000");
  }

  @Test
  void tooManyNodes() throws IOException {
    CallPaths paths = recording.paths();
    MappedCode code = recording.code(FileIdentity.special(CodeModule.UNKNOWN), 0);
    List<CallPaths.Place> frames = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      frames.add(paths.place(code, i));
    }
    int last = 0;
    for (int root = 0; root <= CallPaths.MAX_NODES / frames.size(); root++) {
      frames.set(0, paths.place(code, 1000 + root));
      last = paths.stack(List.of(), frames, false);
    }
    Profile profile = read();
    assertEquals(StackNode.TRUNCATED, profile.stacks().get(last).caller());
    assertContains(profile.diagnostics().toString(), "too many different stacks");
  }

  @Test
  void aMapThatComesAfterTooManyAddresses() throws IOException {
    for (int address = 1; address <= GeneratedCode.MAX_UNNAMED + 1; address++) {
      recording.location(generated(), address);
    }
    Files.writeString(map, "1 ffffff late\n");
    Profile profile = read();
    assertEquals(
        GeneratedCode.MAX_UNNAMED,
        profile.locations().stream().filter(each -> each.symbol().equals("late")).count());
    assertContains(profile.diagnostics().toString(), "100,000 addresses");
  }

  @Test
  void aMapWithTooManyNamesOrTooLongOnes() throws IOException {
    StringBuilder lines = new StringBuilder("1 1 " + "f".repeat(1025) + "\n");
    for (int i = 2; i <= 2_000_001; i++) {
      lines.append(Integer.toHexString(i)).append(" 1 f\n");
    }
    Files.writeString(map, lines);
    int first = recording.location(generated(), 1);
    int last = recording.location(generated(), 2_000_001);
    Profile profile = read();
    assertEquals("f".repeat(1024) + "...", profile.locations().get(first).symbol());
    assertEquals("", profile.locations().get(last).symbol());
    assertContains(profile.diagnostics().toString(), "over 2 million");
  }

  @Test
  void anAddressThatIsUsedAgainHasEachNameInTurn() throws IOException {
    Files.writeString(map, "1000 10 first\r\n0x1000 0x10 sec");
    int before = recording.location(generated(), 0x1004);
    Files.writeString(map, "ond one\n", StandardOpenOption.APPEND);
    recording.flush();
    int after = recording.location(generated(), 0x1004);
    List<Location> locations = read().locations();
    assertEquals("first", locations.get(before).symbol());
    assertEquals("second one", locations.get(after).symbol());
  }

  @Test
  void theMapOfAnEarlierProcessIsIgnored() throws IOException {
    Files.setLastModifiedTime(Files.writeString(map, "1000 10 old\n"), FileTime.fromMillis(0));
    int location = recording.location(generated(), 0x1004);
    assertEquals("", read().locations().get(location).symbol());
  }
}
