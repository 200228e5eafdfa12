package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No command destroys what it did not write, nor what another collector did. */
class OutputsIT extends Workbench {
  private static final String PROFILE = Shell.ROOT + "/test-data/promises/sampled.out";

  private InProcess save(String command, String file) {
    List<String> words = new ArrayList<>(List.of(command.replace("P", PROFILE).split(" ")));
    words.addAll(List.of(PROFILE, "-o", folder + "/" + file));
    return InProcess.jprof(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "html",
        "compare -format html P",
        "import",
        "export -to pprof",
        "export -to callgrind",
        "export -to folded",
        "export -to speedscope",
        "export -to trace"
      })
  void jprofReplacesItsOwnFilesAndNoOthers(String command) {
    output("echo 'int main;' > mine; seq 99 | gzip > packed; echo '<!doctype html>' > page");
    String before = output("cksum *");
    for (String file : List.of("mine", "packed", "page")) {
      assertContains(save(command, file).err(), "it exists, and is not", "remedy:");
    }
    assertEquals(before, output("cksum *"));
    for (int i = 0; i < 3; i++) {
      assertEquals(0, save(command, "saved").status());
    }
    assertEquals("mine packed page saved saved.old\n", output("ls -A | xargs"));
  }

  @Test
  void aNameOfTheUsersIsRefusedBeforeTheRunAndOursGivesWay() {
    output("echo mine | tee in.dat jprof.out jprof.html");
    assertContains(run("jcollect -o in.dat touch ran").expect(125).err(), "not a profile");
    assertContains(run("jcollect true").expect(0).err(), "next: jprof", "jprof.out+2");
    assertContains(run("jprof html").expect(0).err(), "reading jprof.out+2", "wrote jprof+2.html");
    assertEquals("mine\n".repeat(3), output("test ! -e ran; cat in.dat jprof.out jprof.html"));
  }

  @Test
  void commandsMayWriteToBeforeOutAndAfterOut() {
    output(
        "jcollect -repeat 2 -warmup 0 -before 'echo old >before.out' -after 'echo new >after.out'");
    assertEquals("old\nnew\n", output("cat before.out after.out"));
    assertContains(output("jprof compare"), "before.out+2", "after.out+2");
  }

  @Test
  void collectorsAtWorkInOneFolderKeepAProfileEach() {
    write("wait.sh", "#!/bin/sh\ntouch on$1; until [ -e go ]; do sleep 0.05; done; exit $1\n");
    output(
        "for i in 1 2 3 4; do jcollect -quiet ./wait.sh $i & done;"
            + " until [ $(ls | grep -c jprof.out) = 4 ]; do sleep 0.05; done; touch go; wait");
    String all = output("for p in jprof.out*; do jprof $p; done");
    assertContains(all, "wait.sh 1", "wait.sh 2", "wait.sh 3", "wait.sh 4");
    assertLacks(all + output("ls -A"), "PARTIAL", ".jcollect");
    assertContains(run("jprof").expect(0).err(), "the latest; also here:");
  }

  @Test
  void aTaskOfAnArrayReadsItsOwnProfile() {
    String task = "SLURM_ARRAY_JOB_ID=100 SLURM_ARRAY_TASK_ID=";
    output("for i in 1 2 3; do " + task + "$i jcollect -quiet true task$i; done");
    assertEquals("jprof.out jprof.out+100_1 jprof.out+100_2\n", output("ls -A | xargs"));
    assertContains(output(task + "1 jprof"), "true task1");
  }
}
