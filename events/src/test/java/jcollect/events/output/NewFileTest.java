package jcollect.events.output;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Host;
import jcollect.events.profile.Run;
import jcollect.events.profile.Simulation;
import jcollect.events.store.ProfileEnds;
import jcollect.events.store.ProfileWriter;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewFileTest {
  @TempDir Path folder;

  /** A collector that has started its program. */
  private final class Collector {
    private final NewFile file;
    private final ProfileWriter writer;
    private final String got;

    Collector(String host, RankFolder ranks, String... variables) throws IOException {
      long now = System.currentTimeMillis();
      Author author = new Author(host, now + 1, ArrayTask.nameIn(List.of(variables)));
      file = new NewFile(OutputName.chosen(name()), FileKind.PROFILE, author, ranks, List.of());
      Host machine = new Host(host, "", "", "", "", 1, 0, List.of());
      List<String> none = List.of();
      Run run =
          new Run(
              "",
              none,
              "",
              "",
              now,
              machine,
              none,
              "",
              List.of(variables),
              none,
              Simulation.NONE,
              0,
              "",
              false,
              Optional.empty());
      writer = new ProfileWriter(file.open(), run, List.of(), List.of());
      got = file.commit().replace(folder + "/", "");
    }

    /** The pauses outlast the tick of a file's date. */
    String finish() throws Exception {
      Thread.sleep(15);
      writer.finish(Ending.UNKNOWN);
      file.close();
      Thread.sleep(15);
      return got;
    }
  }

  private String name() {
    return folder + "/p";
  }

  private Collector start(String... variables) throws IOException {
    return new Collector("here", null, variables);
  }

  private Collector rank(int rank, String job) throws IOException {
    return new Collector("here", new RankFolder(rank, 2, job));
  }

  private String shell(String script) {
    return Shell.output(folder, script).strip();
  }

  private String listing() {
    return shell("find . -mindepth 1 ! -name '.job-*' -printf '%P\\n' | LC_ALL=C sort | xargs");
  }

  private String latest(String task) {
    return LatestProfile.of(name(), task).name().replace(folder + "/", "");
  }

  @Test
  void runsInTurnKeepOneEarlierProfile() throws Exception {
    shell(": > p");
    assertEquals("p", start().finish());
    assertEquals("p", listing());
    start().finish();
    start().finish();
    assertEquals("p p.old", listing());
  }

  @Test
  void aUsersFileIsRefusedByNameAndAvoidedByDefault() throws Exception {
    shell("echo mine > p");
    assertContains(
        assertThrows(
                UserError.class,
                () ->
                    new NewFile(
                        OutputName.given(name()), FileKind.PROFILE, Author.READER, null, List.of()))
            .observed(),
        "not a profile");
    assertEquals("p+2", start().finish());
    assertEquals("p+3", start().finish());
    assertEquals("p+3", latest(""));
    assertEquals("mine", shell("cat p"));
  }

  @Test
  void aUsersFileUnderTheBackupsNameSurvives() throws Exception {
    shell("echo mine > p.old");
    for (int i = 0; i < 3; i++) {
      start().finish();
    }
    rank(0, "a").finish();
    rank(0, "b").finish();
    start().finish();
    assertEquals("p p.old p.old+2 p.old+2/rank-0.jprof", listing());
    assertEquals("mine", shell("cat p.old"));
  }

  @Test
  void wavesOfCollectorsLoseNothing() throws Exception {
    for (int wave = 0; wave < 3; wave++) {
      Collector first = start();
      Collector second = start();
      first.finish();
      second.finish();
    }
    assertEquals("p p+2 p+3 p+4 p+5 p+6", listing());
    assertEquals("p+6", latest(""));
    assertEquals(5, LatestProfile.of(name(), "").others().size());
    start().finish();
    assertEquals(new LatestProfile(name(), List.of()), LatestProfile.of(name(), ""));
  }

  @Test
  void eachTaskOfAnArrayKeepsAndFindsItsOwn() throws Exception {
    for (int task = 0; task < 3; task++) {
      assertEquals("p", start("SLURM_ARRAY_JOB_ID=7", "SLURM_ARRAY_TASK_ID=" + task).finish());
    }
    Collector running = start("PBS_ARRAY_ID=8[].server", "PBS_ARRAY_INDEX=1");
    assertEquals("p+8_2", start("PBS_ARRAY_ID=8[].server", "PBS_ARRAY_INDEX=2").finish());
    running.finish();
    assertEquals("p p+7_0 p+7_1 p+7_2 p+8_2", listing());
    assertEquals(List.of("p+7_1", "p", "p+8_2"), List.of(latest("7_1"), latest(""), latest("8_2")));
    assertEquals("", ArrayTask.nameIn(List.of("LSB_JOBID=9", "LSB_JOBINDEX=0")));
  }

  @Test
  void anotherNodesUnfinishedProfileIsKeptWithoutAnyLock() throws Exception {
    new Collector("there", null).file.close();
    assertEquals("p+2", start().finish());
    shell("rm p+2");
    Files.setLastModifiedTime(folder.resolve("p"), FileTime.fromMillis(1000));
    assertEquals("p", start().finish());
    assertEquals("p p+2", listing());
  }

  @Test
  void theRanksOfTwoJobsStayApart() throws Exception {
    List<Collector> all = List.of(rank(1, "a"), rank(0, "b"), rank(0, "a"));
    for (Collector each : all) {
      each.finish();
    }
    assertEquals("p+00000062/rank-1.jprof", rank(1, "b").finish());
    rank(0, "c").finish();
    assertEquals(
        "p p+00000062 p+00000062/rank-0.jprof p+00000062/rank-1.jprof p+2 p+2/rank-0.jprof"
            + " p+2/rank-1.jprof p/rank-0.jprof",
        listing());
  }

  @Test
  void ranksSpareAUsersFilesInTheirFolder() throws Exception {
    shell("mkdir p; echo mine | tee p/rank-0.jprof p/rank-9.jprof p/notes");
    assertEquals("p/rank-0.jprof+2", rank(0, "a").finish());
    assertEquals("p+2", start().finish());
    assertEquals("mine\nmine\nmine", shell("cat p/rank-[09].jprof p/notes"));
  }

  @Test
  void aProgramThatTakesTheFileKeepsItsOutput() throws Exception {
    Collector collector = start();
    shell("echo result > p");
    collector.finish();
    assertEquals("result", shell("cat p"));
    assertContains(collector.writer.failure().orElseThrow().getMessage(), "another program");
  }

  @Test
  void workThatFailsLeavesNothing() throws Exception {
    try (NewFile file =
            new NewFile(OutputName.given(name()), FileKind.PAGE, Author.READER, null, List.of());
        OutputStream out = file.open()) {
      out.write(1);
    }
    assertEquals("", listing());
  }

  private String mode() throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(name())));
  }

  @Test
  void aRunningProfileIsAsOpenAsWhatHasGoneIntoIt() throws Exception {
    String usual =
        PosixFilePermissions.toString(
            Files.getPosixFilePermissions(Files.createFile(folder.resolve("plain"))));
    Collector running = start();
    running.file.share();
    running.writer.add(Diagnostic.note("for all"));
    running.writer.flush();
    assertEquals(usual, mode());
    byte[] early = Files.readAllBytes(Path.of(name()));
    Path input = Files.createFile(folder.resolve("input"), Privacy.ownerOnly());
    try (InputStream openedEarly = Files.newInputStream(Path.of(name()))) {
      Privacy.noteInput(input);
      running.writer.add(Diagnostic.note("MOCK-SECRET"));
      running.writer.flush();
      assertEquals("rw-------", mode());
      running.finish();
      assertArrayEquals(early, openedEarly.readAllBytes());
    } finally {
      // The notes are the process's, and so other tests' too.
      Privacy.noteInput(
          Files.setPosixFilePermissions(input, PosixFilePermissions.fromString("rw-rw-rw-")));
    }
    byte[] whole = Files.readAllBytes(Path.of(name()));
    assertArrayEquals(early, Arrays.copyOf(whole, early.length));
    assertTrue(whole.length > early.length && ProfileEnds.isFinished(Path.of(name())));
    assertFalse(running.file.wasDisplaced());
  }
}
