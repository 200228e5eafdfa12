package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

/** What holds code back, on loops that were written to have each bound. */
@EnabledOnOs(architectures = "amd64")
class BoundsIT extends Workbench {
  private static final String RECORD =
      "jcollect -quiet -engine simulate -cpu zen3 -cache LLC=4M:16 ";

  /** The model may undercharge a loop by so much, before a timed stretch first meets it. */
  private static final double GUESSED_SECONDS = 3e-5;

  private static final Map<String, String> KINDS =
      Map.of(
          "vectorised",
          "not vectorised",
          "chain",
          "dependent chain",
          "division",
          "division",
          "call",
          "call");

  @Test
  void eachBoundIsNamedAndNoTwinGainsMoreThanTheHeadroom() {
    output(
        "gcc -O3 -mavx2 -mfma -fopenmp -g $ROOT/test-data/faults/limits.c -o limits; "
            + (RECORD + "./limits 512 4096 2000000; ")
            + (RECORD + "-o threads.out ./limits 512 64 2000000 threads"));
    List<Map<String, String>> rows = new ArrayList<>(table("bounds -by routine -top 0"));
    rows.addAll(table("bounds -by routine -top 0 threads.out"));

    List<Map<String, String>> twins =
        rows.stream().filter(row -> row.get("routine").endsWith("_twin")).toList();
    assertEquals(24, twins.size());
    for (Map<String, String> twin : twins) {
      Map<String, String> loop = row(rows, "routine", twin.get("routine").replace("_twin", ""));
      String[] name = loop.get("routine").split("_", -1);
      assertEquals(
          List.of(name[0], name[0].equals("core") ? KINDS.get(name[1]) : name[1], "model"),
          fields(loop, "bound", name[0].equals("core") ? "kind" : "level", "time_basis"),
          loop::toString);
      double gain = number(loop, "time") / number(twin, "time");
      double least = number(loop, "time") / (number(twin, "time") + GUESSED_SECONDS);
      assertTrue(gain > 1.1 && least <= number(loop, "headroom"), () -> gain + " " + loop);
    }
    assertContains(
        row(rows, "routine", "bandwidth_memory_scale").get("detail"), "the machine's limit");
  }

  private void writeTriad() {
    write(
        "triad.c",
        """
        #include <stdlib.h>
        enum { N = 1 << 20 };
        __attribute__((noipa)) void triad(double *restrict a, double *restrict b, double *restrict c, long n) {
          for (long i = 0; i < n; i++)
            a[i] = b[i] + 3 * c[i];
        }
        __attribute__((noipa)) long rows(volatile long *v) {
          long sum = 0;
          for (int i = 0; i < 300; i++)
            for (int j = 0; j < 70; j++)
              sum += v[j];
          return sum;
        }
        int main(int count, char **words) {
          double *a = calloc(3 * N, 8);
          for (int round = 0; round < atoi(words[1]); round++) triad(a, a + N, a + 2 * N, N);
          return rows((long *)a);
        }
        """);
    output("gcc -O3 -mavx2 -g triad.c -o wide; gcc -O2 -fno-tree-vectorize -g triad.c -o narrow");
  }

  @Test
  void loopsHaveTheirTripsAndTheirRoofs() {
    writeTriad();
    output(RECORD + "./wide 4; " + RECORD + "-o narrow.out ./narrow 2");

    assertEquals(
        List.of("262144", "256"),
        fields(row(table("-by loop"), "line", "4"), "trips", "vector_bits"));
    List<Map<String, String>> loops = table("-by loop narrow.out");
    assertEquals(List.of("1048576", "0"), fields(row(loops, "line", "4"), "trips", "vector_bits"));
    assertEquals("300", row(loops, "line", "9").get("trips"));
    assertEquals("70", row(loops, "line", "10").get("trips"));

    // Three lines are fetched and one is written back, for 16 operations.
    Map<String, String> memory = row(table("roofline -routine triad"), "level", "memory");
    assertEquals(8 << 20, number(memory, "flops"));
    assertEquals(16.0 / 256, number(memory, "intensity"), 0.003);
    assertEquals(1, number(memory, "roof_share"), 0.2);
    assertEquals(
        2.0 / 24, number(row(table("roofline -routine triad"), "level", "L1D"), "intensity"), 1e-4);

    String drawing =
        output(
            "jprof roofline narrow.out jprof.out -by routine -o r.svg; jprof roofline narrow.out"
                + " jprof.out -by routine -o r.svg; cat r.svg");
    assertContains(drawing, "<svg ", "marker-end", "Hollow: narrow.out", "memory ");
    output("echo mine >mine.svg");
    assertContains(run("jprof roofline -o mine.svg").expect(2).err(), "mine.svg");
  }

  @Test
  void reportsLeadWithTimeAndComparisonsTakeUnequalWork() {
    writeTriad();
    String closing = run(RECORD.replace("-quiet ", "") + "-o a.out ./narrow 2").expect(0).err();
    assertContains(
        closing,
        "MODEL_TIME",
        "costliest misses",
        "LLC_MISSES",
        "LLC_MISS_RATE",
        "next: jprof bounds");
    output(RECORD + "-o b.out ./narrow 6");

    List<Map<String, String>> changes = table("compare a.out b.out -per triad -routine triad");
    assertEquals(
        List.of("2097152", "2097152", "same"),
        fields(row(changes, "measure", "FP_OPS"), "before", "after", "verdict"));
    assertContains(
        output("COLUMNS=500 jprof compare a.out b.out -per triad"), "divided by 2 and by 6");
    assertContains(
        output("COLUMNS=500 jprof compare a.out b.out"),
        "triad was held back by",
        "It is slower because");
    output("jcollect -quiet -o time.out ./narrow 2");
    assertContains(
        run("jprof compare time.out time.out -per triad").expect(2).err(), "-trace triad");
  }

  @Test
  void timeAloneGivesUnknownWithTheCommandThatWouldTell() {
    writeTriad();
    output("jcollect -quiet -interval 0.1 ./narrow 50");

    Map<String, String> triad = row(table("bounds"), "routine", "triad");
    assertEquals(
        List.of("unknown", "measured", ""), fields(triad, "bound", "time_basis", "headroom"));
    assertContains(triad.get("detail"), "jcollect -dcache");
  }

  /** Makes stub.out, in which a stub has so many samples of time, and three of each miss. */
  private void writeStub(int samples) throws IOException {
    writeTriad();
    output("jcollect -quiet -time -dcache -engine windows ./narrow 50");
    Profile real = ProfileReader.read(folder.resolve("jprof.out").toString(), batch -> {});
    List<Measure> measures = real.measures();
    try (OutputStream out = Files.newOutputStream(folder.resolve("stub.out"))) {
      ProfileWriter writer = new ProfileWriter(out, real.run(), measures, real.metrics());
      int thread = writer.add(new Context(writer.add(new ProcessImage(1, "/u/app", true)), 0, 1));
      int module = writer.add(new CodeModule("/u/app", "ab"));
      List<Frame> stub = List.of(Frame.named("exp@plt", "exp@plt"));
      int stack =
          writer.add(
              new StackNode(StackNode.ROOT, writer.add(new Location(module, 16, "exp@plt", stub))));
      Map<String, Long> nanos =
          Map.of(
              "CPU_TIME",
              samples * 1_000_000L,
              "MODEL_TIME",
              300L,
              "MODEL_CORE_TIME",
              10L,
              "SHARING_MISSES",
              0L);
      for (int i = 0; i < measures.size(); i++) {
        String name = measures.get(i).name();
        writer.addSample(
            i,
            thread,
            stack,
            0,
            nanos.getOrDefault(name, 3L),
            name.equals("CPU_TIME") ? samples : 1);
      }
      // With too few samples in all, reports would go by the model's time.
      Location other =
          new Location(module, 64, "sin@plt", List.of(Frame.named("sin@plt", "sin@plt")));
      writer.addSample(
          Measure.timerAmong(measures),
          thread,
          writer.add(new StackNode(StackNode.ROOT, writer.add(other))),
          0,
          50_000_000,
          50);
      long all = (50 + samples) * 1_000_000L;
      writer.finish(new Ending(0, 0, all, all, 0));
    }
  }

  @Test
  void aTimeFromAFewSamplesGivesNoBoundAndNoRates() throws IOException {
    writeStub(9);
    Map<String, String> few = row(table("bounds stub.out"), "routine", "exp@plt");
    assertEquals(
        List.of("0.009", "unknown", "", ""), fields(few, "time", "bound", "headroom", "bandwidth"));
    assertContains(few.get("detail"), "under 10 samples");
    assertEquals(
        List.of("", "", ""),
        fields(
            row(table("roofline stub.out"), "level", "memory"),
            "performance",
            "bandwidth",
            "roof_share"));

    writeStub(10);
    Map<String, String> enough = row(table("bounds stub.out"), "routine", "exp@plt");
    assertEquals("core", enough.get("bound"));
    assertEquals(number(enough, "bytes") / 0.01, number(enough, "bandwidth"), 1);
  }

  /** A sample may land on a stub, which misses when it is first called and does little else. */
  @Test
  void aStubsFewMissesAreNoBoundAndItNeedsNoLines() throws IOException {
    writeStub(50);

    Map<String, String> bound = row(table("bounds stub.out"), "routine", "exp@plt");
    assertEquals(List.of("core", "measured"), fields(bound, "bound", "time_basis"));
    assertContains(bound.get("detail"), "too few misses to matter");
    assertLacks(output("COLUMNS=500 jprof stub.out 2>&1"), "add -g");
  }

  @Test
  void theKernelsTimeIsABound() {
    write(
        "calls.c",
        """
        #include <sys/mman.h>
        int main(void) {
          for (int i = 0; i < 2000; i++) munmap(mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0), 1 << 20);
        }
        """);
    output("gcc -O2 -g calls.c -o calls; jcollect -quiet ./calls");

    assertEquals(List.of("[kernel]", "system"), fields(table("bounds").get(0), "routine", "bound"));
  }
}
