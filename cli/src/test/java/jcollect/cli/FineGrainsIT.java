package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.store.ProfileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** OpenMP's chunks, locks and tasks, where timing each would cost more than they do. */
class FineGrainsIT extends Workbench {
  private void build(String compiler) {
    output(compiler + " -O2 -g -fopenmp $W/omp_fine.c -o fine");
  }

  private long ofMembers(Amount amount) {
    return ProfileReader.read(folder.resolve("jprof.out").toString(), samples -> {})
        .spans()
        .totals()
        .stream()
        .filter(account -> account.site().kind() == SpanSite.Kind.MEMBER)
        .mapToLong(account -> account.get(amount))
        .sum();
  }

  @ParameterizedTest
  @CsvSource({"gcc,chunks,1,", "gcc,critical,1,critical", "gcc,tasks,2,", "clang,locks,1,lock"})
  void fewAreTimedAndAllAreCounted(String compiler, String kind, int threads, String wait) {
    build(compiler);
    assertContains(
        output("OMP_NUM_THREADS=" + threads + " jcollect -openmp ./fine " + kind + " 1000000"),
        "499999500000 ");
    assertTrue(ofMembers(Amount.UNTIMED_CHANGES) > 1_800_000);
    assertTrue(ofMembers(Amount.TIMED_CHANGES) < 200_000);
    Map<String, String> region = table("openmp").get(0);
    assertEquals(List.of("1", "traced, estimated"), fields(region, "instances", "basis"));
    assertEquals(
        number(region, "elapsed"),
        number(region, "work")
            + number(region, "sync")
            + number(region, "overhead")
            + number(region, "idle"),
        1e-6);
    if (wait != null) {
      assertEquals("1000000", row(table("openmp -by wait"), "wait", wait).get("count"));
    }
  }

  /** Load can only lengthen the sleep. */
  @ParameterizedTest
  @CsvSource({"gcc,100000", "clang,0"})
  void aWaitThatNeverEndsIsNoWork(String compiler, int locksBefore) {
    build(compiler);
    run("jcollect -openmp ./fine stuck " + locksBefore).expect(137);
    assertTrue(number(row(table("openmp -by region,thread"), "thread", "1"), "lock") > 0.45);
  }

  /** The second thread would have to be half a second late to miss its wait. */
  @Test
  void waitsForAnEarlierIterationAreOrderedOnes() {
    build("gcc");
    assertContains(output("OMP_WAIT_POLICY=passive jcollect -openmp ./fine doacross 2"), "1 ");
    assertTrue(number(row(table("openmp -by wait"), "wait", "ordered"), "count") >= 1);
    Map<String, String> second = row(table("openmp -by region,thread"), "thread", "1");
    assertTrue(number(second, "lock") + number(second, "idle") > 0.4, second::toString);
  }

  /** The library stands in for a libgomp that is newer than this machine's. */
  @ParameterizedTest
  @ValueSource(strings = {"GOMP_barrier_ext", "GOMP_barrier_cancel_ext"})
  void theBarriersOfNewCompilersAreFollowed(String name) {
    write(
        "new.c",
        "#include <unistd.h>\nint BARRIER(int kind) { usleep(100000); return kind != 2; }\n");
    write(
        "main.c",
        """
        int BARRIER(int), bad;
        int main(void) {
        #pragma omp parallel num_threads(1)
          bad = BARRIER(2);
          return bad;
        }
        """);
    output(
        "gcc -DBARRIER="
            + name
            + " -shared -fPIC new.c -o new.so; gcc -DBARRIER="
            + name
            + " -fopenmp main.c $PWD/new.so; jcollect -openmp ./a.out");
    assertTrue(number(table("openmp").get(0), "barrier") >= 0.1);
  }
}
