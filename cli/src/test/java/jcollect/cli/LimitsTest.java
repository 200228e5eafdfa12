package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.cli.jprof.Subcommands;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A limit is refused with its figure, and docs/limits.md has that figure. */
class LimitsTest {
  private static final String PROFILE = Shell.ROOT + "/test-data/fuzz/repeats.out";

  @TempDir Path folder;

  private static String times(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
  }

  /** The figure, what it counts, jprof's words with @ for a file, and that file's text. */
  static Stream<Arguments> limits() {
    String definitions = "P -definitions @";
    String stat = " Performance counter stats for './a':\n";
    String callgrind = "# callgrind format\nevents:";
    return Stream.of(
        Arguments.of("100", "deep", "P -metric A=" + "(".repeat(101) + 1 + ")".repeat(101), ""),
        Arguments.of("1,000", "operands", "P -metric A=1" + "+1".repeat(1000), ""),
        Arguments.of(
            "100",
            "chain",
            definitions,
            times(
                102,
                i -> "[metric.M" + i + "]\nformula = \"" + (i == 0 ? 1 : "M" + (i - 1)) + "\"\n")),
        Arguments.of("1,048,576", "bytes", definitions, "#".repeat((1 << 20) + 1)),
        Arguments.of(
            "1,000", "characters", definitions, "[event.E]\nspec = \"" + "e".repeat(1001) + "\"\n"),
        Arguments.of("100", "profiles", "compare" + " P".repeat(101), ""),
        Arguments.of(
            "64",
            "sizes",
            "reuse "
                + PROFILE.replace("repeats", "arrays")
                + " -cache 1M"
                + times(64, i -> "," + (i + 2) + "M"),
            ""),
        Arguments.of(
            "100",
            "separate runs",
            "@",
            "==1== NVPROF is profiling process 1, command: a\n"
                + "==1== Profiling result:\n".repeat(101)),
        Arguments.of("100,000", "processes", "@", times(100_001, i -> "==1== Profiling result:\n")),
        Arguments.of("10,000", "runs", "@", (stat + "   7      cycles\n").repeat(10_001)),
        Arguments.of("1,000", "events", "@", stat + times(1001, i -> "   7      r" + i + "\n")),
        Arguments.of("63 bits", "count", "@", stat + "   " + "9".repeat(20) + "      cycles\n"),
        Arguments.of(
            "63 bits",
            "sum",
            "@",
            callgrind + " Ir\nfn=f\n" + ("1 " + Long.MAX_VALUE + "\n").repeat(2)),
        Arguments.of("256", "events", "@", callgrind + times(257, i -> " E" + i) + "\n"));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("limits")
  void isRefusedByName(String figure, String what, String command, String text) throws IOException {
    Path file = Files.writeString(folder.resolve("input"), text);
    List<String> words = new ArrayList<>(List.of(command.split(" ")));
    words.replaceAll(
        word -> word.equals("P") ? PROFILE : word.equals("@") ? file.toString() : word);
    InProcess result = InProcess.jprof(words);
    assertEquals(2, result.status());
    assertContains(result.err().replace(",", ""), figure.replace(",", ""), what, "remedy:");
    assertLacks(result.err(), "bug");
    assertContains(Files.readString(Shell.ROOT.resolve("docs/limits.md")), figure);
  }

  @Test
  void loopsBeyondTheDeepestAreToldOf() throws IOException {
    Path source = folder.resolve("deep.c");
    Files.writeString(source, "void f() {\n" + "for (;;)\n".repeat(201) + "g();\n}\n");
    String costs = "# callgrind format\nevents: Ir\nfl=" + source + "\nfn=f\n203 1\n";
    String file = Files.writeString(folder.resolve("costs"), costs).toString();
    assertContains(
        InProcess.jprof(List.of(file, "-by", "loop", "-I", folder.toString())).out(), "200 deep");
  }

  @Test
  void aProfileOfANewerVersionSaysSoInEveryView() throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(PROFILE));
    bytes[8] = 2;
    String newer = Files.write(folder.resolve("newer"), bytes).toString();
    for (String view : Subcommands.names()) {
      List<String> words = new ArrayList<>(List.of(view, newer));
      words.addAll(
          switch (view) {
            case "compare" -> List.of(PROFILE);
            case "export" -> List.of("-to", "folded", "-o", newer + ".saved");
            case "html", "import" -> List.of("-o", newer + ".saved");
            default -> List.of();
          });
      assertContains(InProcess.jprof(words).err(), "newer jcollect", "version 2");
    }
  }
}
