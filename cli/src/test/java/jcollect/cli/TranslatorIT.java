package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program runs in copies of its code, and cannot tell. */
@EnabledOnOs(architectures = "amd64")
class TranslatorIT extends Workbench {
  private static final String TRACING = "jcollect -quiet -engine simulate ";

  /** The first gap comes at once. */
  private static final String COUNTING = "JCOLLECT_WINDOWS=0,1,0 jcollect -quiet -engine windows ";

  private void assertAsNative(String jcollect, String command) {
    Shell.Result expected = run(command);
    Shell.Result result = run(jcollect + command);
    assertEquals(expected.out(), result.out());
    assertEquals(expected.status(), result.status(), result.err());
    assertLacks(result.err(), "partial", "Not simulated");
  }

  @ParameterizedTest
  @ValueSource(strings = {TRACING, COUNTING, COUNTING + "-arrays -stacks "})
  void signalsThreadsChildrenAndGeneratedCode(String jcollect) {
    output("g++ -O2 -g -rdynamic -pthread $W/unaware.cpp -o unaware -ldl");
    assertContains(run("./unaware").expect(3).out(), "frame calls_crash", "rewrote itself 99");
    assertAsNative("ulimit -c 0; " + jcollect, "./unaware");
  }

  private void needs(String feature) {
    assumeTrue(
        output("cat /proc/cpuinfo").contains(" " + feature), "the processor lacks " + feature);
  }

  @ParameterizedTest
  @CsvSource({
    "1, avx2, true, ''",
    "2, avx2, false, ''",
    "3, avx2, true, writable",
    "4, avx2, false, writable",
    "5, avx512f, true, ''",
    "6, avx512f, false, ''",
    "7, avx512f, true, writable"
  })
  void randomInstructionsLeaveTheSameState(
      long seed, String feature, boolean traces, String argument) throws IOException {
    needs(feature);
    compile("sequences");
    Files.write(folder.resolve("sequences.bin"), RandomCode.of(seed, feature.equals("avx512f")));
    assertEquals(256, output("./sequences").lines().map(l -> l.split(" ")[1]).distinct().count());
    assertAsNative(traces ? TRACING : COUNTING, "./sequences " + argument);
  }

  /** Each routine meets new lines alone, 1,000 times. Its return is one more reference. */
  @Test
  void masksGathersAndScattersCountAsOnPaper() {
    needs("avx512f");
    write(
        "masks.c",
        """
        #include <immintrin.h>
        #define EACH(name, statement) \\
          __attribute__((noipa)) __m512d name(double *at, __m512i lines, __mmask8 mask, __m512d sum) { \\
            for (int i = 0; i < 1000; i++, at += 64) { statement; __asm__ volatile("" : "+v"(sum)); } \\
            return sum; }
        EACH(whole, sum = _mm512_fmadd_pd(sum, sum, _mm512_load_pd(at)))
        EACH(off, sum = _mm512_mask_load_pd(sum, mask, at))
        EACH(gather, sum = _mm512_mask_i64gather_pd(sum, mask, lines, at, 8))
        EACH(scatter, _mm512_mask_i64scatter_pd(at, mask, lines, sum, 8))
        _Alignas(64) double data[4][64000];
        int main(void) {
          __m512i lines = _mm512_set_epi64(56, 48, 40, 32, 24, 16, 8, 0);
          whole(data[0], lines, 0, _mm512_setzero_pd());
          off(data[1], lines, 0, _mm512_setzero_pd());
          gather(data[2], lines, 0xb5, _mm512_setzero_pd());
          scatter(data[3], lines, 0x83, _mm512_setzero_pd());
        }
        """);
    output("gcc -O2 -g -mavx512f masks.c -o masks; " + TRACING + CACHES + "./masks");
    List<Map<String, String>> rows = table("-top 0");
    Map.of("whole", 1000, "off", 0, "gather", 5000, "scatter", 3000)
        .forEach(
            (routine, lines) -> {
              assertEquals(lines + 1, number(row(rows, "routine", routine), "L1D_REFS"), routine);
              assertEquals(lines, number(row(rows, "routine", routine), "L1D_MISSES"), 1, routine);
            });
    assertEquals("16000", row(rows, "routine", "whole").get("FP_OPS"));
  }

  @Test
  void arithmeticAndTheProcessorAreTheRealOnes() {
    write(
        "real.c",
        """
        #include <cpuid.h>
        #include <fenv.h>
        #include <stdio.h>
        int main(void) {
          volatile long double one = 1;
          volatile double three = 3;
          unsigned a, b, c, d;
          __cpuid_count(7, 0, a, b, c, d);
          fesetround(FE_UPWARD);
          printf("%La %a %x %x\\n", one + 1e-18L, 1 / three, b, c);
          fflush(stdout);
          feenableexcept(FE_DIVBYZERO);
          return 1 / (three - 3) > 0;
        }
        """);
    output("gcc -O3 -march=native -D_GNU_SOURCE -frounding-math real.c -o real -lm");
    assertAsNative("ulimit -c 0; " + TRACING, "./real; echo $?");
    assertContains(output("jprof"), "SIGFPE");
  }

  /** The arrays lie at the same addresses for both. Only the stack does not. */
  @Test
  void valgrindGivesTheModelTheSameAccesses() {
    needs("avx2");
    write(
        "same.c",
        """
        #include <immintrin.h>
        double a[300][300], b[300][300];
        int order[8192];
        __attribute__((noinline)) void work(void) {
          for (int i = 0; i < 8192; i++) order[i] = i * 7919 % 90000;
          for (int i = 1; i < 299; i++)
            for (int j = 1; j < 299; j++) b[i][j] += a[i - 1][j] * a[j][i] + a[i + 1][j];
          for (int i = 0; i < 8192; i += 4) {
            __builtin_prefetch(&b[0][0] + 8 * i);
            _mm256_storeu_pd(&a[0][0] + i, _mm256_i32gather_pd(&b[0][0], _mm_loadu_si128((void *)(order + i)), 8));
          }
          for (long n = 0; n < 999; n += 7) {
            void *to = (char *)a + 3 * n, *from = (char *)b + 5 * n;
            long count = n;
            __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
          }
        }
        int main(void) { work(); }
        """);
    output("gcc -O3 -g -mavx2 -mfma -no-pie same.c -o same");
    output(TRACING + CACHES + "./same; jcollect -engine valgrind -o v.out " + CACHES + "./same");
    List<Map<String, String>> ours = table("-by line -routine work -sort line -top 0");
    List<Map<String, String>> theirs = table("-by line -routine work -sort line -top 0 v.out");
    assertTrue(ours.size() > 5 && ours.size() == theirs.size(), ours::toString);
    for (int i = 0; i < ours.size(); i++) {
      String[] exact = {"line", "INST_RETIRED", "L1D_REFS", "FP_OPS"};
      assertEquals(fields(theirs.get(i), exact), fields(ours.get(i), exact));
      double misses = number(theirs.get(i), "L1D_MISSES");
      assertEquals(misses, number(ours.get(i), "L1D_MISSES"), 1 + misses / 1000);
    }
  }

  /** Each thread waits for the other now and then, so that they run together on any machine. */
  @Test
  void falseSharingMissesAndItsPaddedTwinDoesNot() {
    write(
        "share.c",
        """
        #include <pthread.h>
        struct { _Alignas(APART) volatile long count; } own[2] __attribute__((aligned(64)));
        struct { _Alignas(64) volatile long round; } done[2];
        __attribute__((noinline)) void count(long me) { for (int i = 0; i < 20000; i++) own[me].count++; }
        void *work(void *me) {
          for (long round = 1; round <= 20; round++) {
            count((long)me);
            for (done[(long)me].round = round; done[!me].round < round;) {}
          }
          return 0;
        }
        int main(void) { pthread_t other; pthread_create(&other, 0, work, (void *)1); work(0); pthread_join(other, 0); }
        """);
    List<Double> misses =
        List.of(8, 64).stream()
            .map(
                apart -> {
                  output(
                      "gcc -O2 -g -pthread -DAPART="
                          + apart
                          + " share.c -o share; "
                          + TRACING
                          + "-event SHARING_MISSES ./share");
                  return table("").stream()
                      .filter(row -> row.get("routine").equals("count"))
                      .mapToDouble(row -> number(row, "SHARING_MISSES"))
                      .sum();
                })
            .toList();
    assertTrue(misses.get(0) >= 10 && misses.get(1) == 0, misses::toString);
  }

  /** Only the kernel can tell where a system call is made from. */
  @Test
  void aProgramOutlivesJcollectInItsOwnCode() {
    write(
        "on.c",
        """
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <string.h>
        #include <unistd.h>
        int is_copied(void) {
          char line[999] = "";
          int file = open("/proc/self/syscall", O_RDONLY);
          read(file, line, sizeof line - 1), close(file);
          unsigned long place;
          sscanf(strrchr(line, ' '), "%lx", &place);
          Dl_info module;
          return dladdr((void *)place, &module) && strstr(module.dli_fname, "jcollect");
        }
        int main(void) {
          fprintf(stderr, "%d", is_copied());
          kill(getppid(), 9);
          while (is_copied()) for (volatile int i = 0; i < 1000000; i++) {}
          puts("native");
        }
        """);
    Shell.Result result = run("gcc -O1 -w on.c -o on -ldl; " + TRACING + "./on | cat");
    assertEquals("native\n", result.out());
    assertContains(result.err(), "\n1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          __asm__ volatile("mov %%gs, %0" : "=r"(sum))                       | cannot be translated
          syscall(SYS_arch_prctl, 0x1001, &sum)                              | GS register
          """)
  void whatIsNotUnderstoodRunsByItselfAndIsReported(String statement, String cause) {
    write(
        "odd.c",
        """
        #include <pthread.h>
        #include <signal.h>
        #include <stdio.h>
        #include <sys/syscall.h>
        #include <time.h>
        #include <unistd.h>
        long sum;
        volatile int signalled;
        void handle(int number) { signalled++; }
        void *wait_for_it(void *none) { while (!signalled) usleep(1000); return none; }
        __attribute__((noinline)) void odd(void) { STATEMENT; }
        int main(void) {
          pthread_t other;
          signal(SIGUSR1, handle), pthread_create(&other, 0, wait_for_it, 0);
          odd();
          raise(SIGUSR1), pthread_join(other, 0), raise(SIGUSR1);
          for (clock_t end = clock() + CLOCKS_PER_SEC / 2; clock() < end;) {}
          printf("%ld %d\\n", sum, signalled);
        }
        """
            .replace("STATEMENT", statement));
    assertEquals("0 2\n", output("gcc -O1 -g -pthread odd.c -o odd; " + TRACING + "./odd"));
    assertContains(
        output("jprof").replaceAll("\\s+", " "),
        "odd went back to its own code",
        cause,
        "CPU time");
    Map<String, String> main = row(table("-top 0"), "routine", "main");
    assertEquals("simulated, partial", main.get("basis"));
  }
}
