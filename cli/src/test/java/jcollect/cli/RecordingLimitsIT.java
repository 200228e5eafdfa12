package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limits of what follows a program from within: the program runs on, and jcollect says so. */
class RecordingLimitsIT extends Workbench {
  private static final String SIMULATED = "-dcache -engine simulate";

  private String said(String command) {
    return run(command).expect(0).err().replaceAll("\\s+", " ");
  }

  private String record(String options, String limit) {
    output("gcc -g -fopenmp -I$ROOT/include $W/past_limits.c -o past -ldl -pthread");
    return said("jcollect -quiet " + options + " ./past " + limit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -time | names 65537 | partial: 1 calls or regions are in no total
          -time | nested 32770 | partial: 2 calls or regions are in no total
          -time | threads 300 | partial: Some threads' calls and regions are missing
          -time | early_threads 2100 | partial: Some threads' calls and regions are missing
          -itt | frames 1025 | partial: Some ITT frames are not timed: 1,024
          -itt | events 65536 | partial: Some ITT events are missing
          -openmp | teams 258 | partial: 2 regions, waits or calls are in no total
          -openmp | bodies 131073 | regions, waits or calls are in no total
          -openmp | tasks 4097 | Only the first 4,096 task constructs
          -openacc | constructs 16385 | partial: 1 accelerator events are in no total
          -openacc | inner_constructs 18 | partial: 2 accelerator events are in no total
          -openacc | long_constructs 1100 | accelerator events are in no total
          -openacc | long_construct 4001 | names are cut at 4,000 bytes
          """)
  void isReported(String options, String limit, String message) {
    assertContains(record(options, limit), message);
  }

  @ParameterizedTest
  @CsvSource({"names 4097", "nested 257"})
  void ofTheSimulatorIsReported(String limit) {
    assertContains(record(SIMULATED, limit), "4,096 names, nested 256 deep");
  }

  @ParameterizedTest
  @CsvSource({"-time", SIMULATED})
  void longNamesAreVisiblyCutAndStayApart(String options) {
    record(options, "long_names 300");
    List<Map<String, String>> rows = table("elapsed");
    assertEquals(2, rows.size());
    rows.forEach(row -> assertTrue(row.get("routine").matches("x{236}\\.\\.\\.\\p{XDigit}{16}")));
  }

  @Test
  void theTimelineSaysHowManySpansItLacks() {
    record("", "instances 100007");
    assertEquals("100007", table("elapsed").get(0).get("calls"));
    assertContains(said("jprof export -to trace -o trace.json"), "lacks 7 later ones");
  }

  @Test
  void aCommandIsNeitherLostNorMadeByCutting() {
    assertContains(
        said(
            """
            jcollect -quiet -control ctl bash -c 'printf "%-300s now\\n%300s\\n" pause stop > ctl'
            jprof | xargs -d'\\n' >&2
            """),
        "-control got 'pause ...'",
        "at the word of -control");
  }

  @Test
  void aLargeSourceAndALargeRoutineAreLeftOutWithANote() {
    output(
        """
        { echo 'int main(void) { for (int i = 0; i < 3000; i++) __asm__(".fill 1100000, 1, 0x90"); }'
          head -c 17000000 /dev/zero | tr '\\0' ' '; } > large.c
        [[ $(uname -m) == x86_64 ]] || sed -i '1s/1100000, 1, 0x90/275000, 4, 0xd503201f/' large.c
        gcc -g large.c -o large; jcollect ./large
        """);
    assertContains(
        said("jprof source -asm -top 1 -routine main | grep -v '^ ' >&2"),
        "over the limit of 16,777,216 bytes",
        "up to 1 MiB each and 4 MiB in all");
  }

  @Test
  void theColdestOfFiveLargeRoutinesHasNoInstructions() {
    output(
        """
        fill='900000, 1, 0x90'; [[ $(uname -m) == x86_64 ]] || fill='225000, 4, 0xd503201f'
        { for f in a b c d e; do echo "void $f(int n) { while (n--) __asm__(\\".fill $fill\\"); }"; done
          echo 'int main(void) { a(4000); b(4000); c(4000); d(4000); e(1000); }'; } > large.c
        gcc -g large.c -o large; jcollect -quiet ./large
        """);
    assertContains(said("jprof source -asm -routine e | grep -v '^ ' >&2"), "4 MiB in all");
  }

  @Test
  void dataRegionsBeyondSixtyFourAreStillCounted() {
    write(
        "nest.c",
        """
        int a;
        void nest(int depth) {
        #pragma acc data copy(a)
          { if (depth > 1) nest(depth - 1); }
        }
        int main(void) { nest(66); }
        """);
    output("gcc -g -fopenacc nest.c -o nest; jcollect -quiet -openacc ./nest");
    assertEquals(
        Map.of("3", "64", "4", "2"),
        table("gpu").stream()
            .filter(row -> row.get("name").equals("acc_exit_data"))
            .collect(Collectors.toMap(row -> row.get("line"), row -> row.get("calls"))));
  }

  @Test
  void instrumentedRoutines() {
    write(
        "many.s",
        """
        .macro routine
        .type r\\@, %function
        r\\@: CALL __cyg_profile_func_enter
        .size r\\@, . - r\\@
        .endm
        .rept 131073
        routine
        .endr
        .section .note.GNU-stack
        """);
    output(
        "sed -i s/CALL/$([[ $(uname -m) == x86_64 ]] && echo call || echo bl)/ many.s; echo 'int"
            + " main(void) {}' > main.c; gcc main.c many.s -o many");
    assertContains(said("jcollect -quiet -trace 'r*' ./many"), "first 131,072 instrumented");
  }

  @ParameterizedTest
  @CsvSource({"25000, false", "33000, true"})
  void simulatedDataObjects(int variables, boolean unexplained) {
    write(
        "main.c",
        "#include <stdlib.h>\nint main(void) { volatile char *p = malloc(9999); p[5000] = 1; }\n");
    output(
        "seq -f '.comm v%g, 1024' "
            + variables
            + " > many.s; gcc -g -Wa,--noexecstack main.c many.s");
    assertContains(said("jcollect -quiet -arrays -engine simulate ./a.out"), "over 24,576");
    assertEquals(
        unexplained, output("jprof -by array -routine main -format csv").contains("unexplained"));
  }

  @Test
  void remarksInAll() {
    write(
        "hot.c",
        "int main(void) { for (volatile int i = 0; i < 100; i++) {\n"
            + "i += 0;\n".repeat(101)
            + "} }\n");
    output(
        """
        gcc -g hot.c
        for line in {2..102}; do seq -f "hot.c:$line:%g: optimized: loop vectorized using 16 byte vectors" 2000; done > build.log
        """);
    assertContains(said("jcollect -quiet -engine simulate -remarks build.log ./a.out"), "200,000");
  }

  @Test
  void remarksOnALine() {
    write("hot.c", "int main(void) { for (volatile int i = 0; i < 100000000; i++) {} }\n");
    output(
        "gcc -g hot.c; seq -f 'hot.c:1:%g: optimized: loop vectorized using 16 byte vectors' 2001 >"
            + " build.log");
    assertContains(said("jcollect -quiet -remarks build.log ./a.out"), "2,000 on a line");
  }

  /** The last library leaves the folder first, so no time goes on searching the others. */
  @Test
  void modules() {
    write("main.c", "void work(void) {}\nint main(void) { work(); }\n");
    output(
        """
        echo 'int x;' | gcc -xc -shared -nostdlib -Wl,-z,noseparate-code - -o one.so
        printf '%s.so\\n' {1..4096} | xargs -n 512 sh -c 'tee "$@" < one.so > /dev/null' sh
        echo 'int chdir(char *); void leave(void) { chdir("/"); }' |
          gcc -xc -shared -fPIC -Wl,-z,initfirst,-init,leave - -o 9999.so
        gcc main.c -o main
        """);
    assertContains(
        said(
            "jcollect -quiet -trace work -exe main bash -c 'LD_PRELOAD+=$(printf :./%s [0-9]*.so)"
                + " ./main'"),
        "first 4,096 modules");
  }
}
