package jcollect.collector.probe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcollect.collector.linux.Jna;
import jcollect.events.base.Environment;
import jcollect.testing.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C runtime by itself, against a real folder. */
class RuntimeTest {
  @TempDir static Path work;

  private final ProbeFolder folder = new ProbeFolder(new Environment(List.of()));

  @BeforeAll
  static void build() {
    Jna.load();
    Shell.output(
        work,
        "C=$ROOT/collector/src/main/c/probe; gcc -g -Wall -Wextra -Werror -I$C"
            + " -DPROBE_NAME='\"test\"' $C/*.c $W/probe_runtime.c -pthread -o user");
  }

  @AfterEach
  void close() {
    folder.close();
  }

  private String run(String script) {
    return Shell.output(work, "export JCOLLECT_AGENT=" + folder.path() + "; " + script).strip();
  }

  private String text() throws IOException {
    List<Path> files = folder.files("text");
    assertEquals(1, files.size());
    return Files.readString(files.get(0)).replace("\0", "");
  }

  @Test
  void withoutAFolderNothingStarts() throws IOException {
    assertEquals("alone\nalone", run("env -u JCOLLECT_AGENT ./user; JCOLLECT_AGENT=$PWD ./user"));
    assertEquals(Map.of(), folder.messages(""));
  }

  @Test
  void ofMessagesWithOneNameTheFirstStands() throws IOException {
    run("./user");
    assertEquals(Map.of("loaded-test", "-", "said", "first"), folder.messages(""));
  }

  @Test
  void aFileGrowsToItsCapacityAndNoFurther() {
    assertEquals(1 << 20, Integer.parseInt(run("./user fill")));
  }

  @Test
  void aSizeLimitEndsGrowthWithoutASignal() {
    int bytes = Integer.parseInt(run("ulimit -f 100; ./user fill"));
    assertTrue(bytes > 64 << 10 && bytes <= 100 << 10, () -> bytes + " bytes");
  }

  @Test
  void aFileWithoutRoomIsNotLeftBehind() throws IOException {
    assertEquals("no file", run("ulimit -f 1; ./user"));
    assertEquals(List.of(), folder.files("text"));
  }

  @Test
  void noFileIsMadeOnceMeasuringHasStopped() {
    folder.control().stop();
    assertEquals("no file", run("./user"));
  }

  @Test
  void whatWasWrittenSurvivesAKill() throws IOException {
    assertEquals("137", run("{ ./user die || echo $?; } 2> /dev/null"));
    assertEquals("parent", text());
  }

  @Test
  void aChildCannotWriteItsParentsFile() throws IOException {
    run("./user fork");
    assertEquals("parent", text());
  }

  @Test
  void aThreadsEndIsSeen() throws IOException {
    run("./user thread");
    assertEquals("worker", folder.messages("exited").get("exited"));
  }

  @Test
  void theClockIsTheCLibrarysAndOurs() throws IOException {
    long before = System.nanoTime();
    assertEquals("between", run("./user clock"));
    long created = ProbeFolder.createdNanos(folder.files("text").get(0));
    assertTrue(before < created && created < System.nanoTime());
  }

  @Test
  void aPlaceHasTheOffsetThatObjdumpGives() throws IOException {
    String[] places = run("./user place").split(" ", -1);
    assertEquals("0", places[1], "the stack is in no module");
    String offset = run("objdump -dF user | sed -n 's/.*<fill> (File Offset: 0x\\(.*\\)):$/\\1/p'");
    assertEquals(
        Map.of(
            "place-" + places[0],
            offset + " " + run("printf '%x %s' $(stat -c %i user) $(realpath user)")),
        folder.messages("place"));
  }
}
