package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class RankFolderIT extends Workbench {
  /** Starts those ranks at once, as a launcher would. */
  private void launch(String job, int size, String ranks, String command) {
    output(
        "for r in "
            + ranks
            + "; do SLURM_JOB_ID="
            + job
            + " SLURM_PROCID=$r SLURM_STEP_NUM_TASKS="
            + size
            + " jcollect "
            + command
            + " & pids+=($!); done; for pid in ${pids[@]}; do wait $pid; done");
  }

  private String listing() {
    return output(
            "find jprof.out* .jcollect* -type f ! -name '.job-*' 2> /dev/null | sort | xargs || :")
        .strip()
        .replace(".jprof", "")
        .replace("jprof.", "");
  }

  @Test
  void whateverHadTheNameIsKeptAsOld() {
    output("cp $ROOT/test-data/profiles/format-1.out jprof.out");
    launch("1", 3, "0 1 2", "true");
    assertEquals("out.old out/rank-0 out/rank-1 out/rank-2", listing());
    output("cmp jprof.out.old $ROOT/test-data/profiles/format-1.out");
    launch("2", 2, "0 1", "true");
    assertEquals("out.old/rank-0 out.old/rank-1 out.old/rank-2 out/rank-0 out/rank-1", listing());
    assertLacks(output("jprof; jprof jprof.out.old"), "PARTIAL", "more than one run");
    output("jcollect true");
    assertEquals("out out.old/rank-0 out.old/rank-1", listing());
    launch("3", 2, "0 1", "true");
    assertEquals("out.old out/rank-0 out/rank-1", listing());
  }

  @Test
  void missingStaleAndDamagedRanksAreNamed() {
    launch("1", 4, "0 1 2 3", "true");
    launch("2", 4, "0 1", "true");
    assertContains(
        output("jprof").replaceAll("\\s+", " "),
        "more than one run",
        "Left out: ranks 2-3",
        "PARTIAL",
        "lacks ranks 2-3 of 4");
    assertContains(
        output("echo junk > jprof.out/rank-1.jprof; jprof").replaceAll("\\s+", " "),
        "rank-1.jprof",
        "lacks ranks 1-3");
    assertContains(run("jprof -rank 3").expect(2).err(), "no rank 3", "rank 0");
    assertContains(run("mkdir empty; jprof empty").expect(2).err(), "no profiles of ranks");
  }

  @Test
  void aFolderAddsUpToItsFiles() {
    write(
        "touch.c",
        """
        #include <stdlib.h>
        #include <sys/mman.h>
        __attribute__((noinline)) void touch(volatile char *at, int pages) { while (pages--) at[65536 * pages] = 1; }
        int main(void) {
            int pages = 10 + 5 * atoi(getenv("SLURM_PROCID"));
            touch(mmap(0, 65536 * pages, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), pages);
        }
        """);
    output("gcc -O1 -g touch.c -o program");
    launch("1", 3, "0 1 2", "-stacks -event PAGE_FAULTS:1 ./program");
    assertEquals(
        List.of("45", "10", "15", "20"),
        fields(
            row(table(""), "routine", "touch"),
            "PAGE_FAULTS",
            "PAGE_FAULTS_rank_min",
            "PAGE_FAULTS_rank_mean",
            "PAGE_FAULTS_rank_max"));
    assertEquals("20", row(table("-by rank -routine touch"), "rank", "2").get("PAGE_FAULTS"));
    assertEquals("15", row(table("-rank 1"), "routine", "touch").get("PAGE_FAULTS"));
    assertEquals("45", row(table("calls"), "routine", "touch").get("PAGE_FAULTS"));
    assertContains(output("jprof source -routine touch"), "while (pages--)", "minimum");
    assertEquals(3, table("compare jprof.out jprof.out -by rank").size());
  }
}
