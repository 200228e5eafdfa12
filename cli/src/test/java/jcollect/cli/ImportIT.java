package jcollect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.RoutineName;
import jcollect.readers.binary.symbols.ForeignNames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Foreign files that the real tools make here, against those tools' own reports. */
class ImportIT extends Witnesses {
  private static final String FORTRAN =
      "gfortran -cpp -O2 -g $W/mgrid.f90 -o program; echo 63 40 >input; ";
  private static final String RECORD =
      "perf --buildid-dir $PWD/cache record -q -e cpu-clock:u -c 200000 ";
  private static final String EVENT = "cpu-clock:u";

  private List<Map<String, String>> own(String options) {
    return table("perf.data " + options).stream()
        .filter(row -> row.get("module").endsWith("/program"))
        .toList();
  }

  /** The C++ program is so brief that one run may have no sample in its own code. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        FORTRAN + "runs=1; ",
        "g++ -O2 -g -gdwarf-4 $W/containers.cpp -o program; : >input; runs=100; "
      })
  void routinesAndLinesArePerfs(String build) {
    output(PRIVATE + build + RECORD + "sh -c 'for i; do ./program <input; done' - $(seq $runs)");
    Map<String, Long> symbols =
        sums(
            output("perf report --stdio -q --dsos program --sort sym -F period,sym"),
            "^ *(?<count>\\d+) +\\[\\.\\] (?<key>.*\\S)");
    Map<String, Long> expected = new TreeMap<>();
    symbols.forEach(
        (symbol, count) ->
            expected.merge(
                bare(
                    symbol
                        .replaceFirst("\\.(?:constprop|isra|part|cold).*", "")
                        .replaceFirst("^__.*_MOD_", "")
                        .replace("MAIN__", "mgrid")
                        .replaceFirst("_$", "")),
                count,
                Long::sum));
    Map<String, Long> ours = sums(own("-inline outermost"), row -> bare(row.get("routine")), EVENT);
    Map<String, Long> plain = sums(own("-no-inline"), row -> bare(row.get("routine")), EVENT);
    // Only debug information knows what a Fortran program is called.
    for (String main : List.of("MAIN__", "MAIN", "main__")) {
      if (plain.containsKey(main)) {
        plain.put("mgrid", plain.remove(main));
      }
    }
    Stream.of(expected, ours, plain)
        .forEach(
            sums ->
                sums.keySet()
                    .removeIf(
                        name ->
                            name.startsWith("0x")
                                || name.contains("@plt")
                                || name.startsWith("[")
                                || name.startsWith("_")));
    assertFalse(ours.isEmpty());
    assertEquals(expected, ours);
    assertEquals(expected, plain);

    Map<String, Long> lines =
        sums(
            output("perf script --dsos program -F period,ip,srcline"),
            "^ *(?<count>\\d+) +\\p{XDigit}+\\n +(?<key>\\S+:[1-9]\\d*)");
    assertFalse(lines.isEmpty());
    for (String inlining : List.of("-inline innermost", "-no-inline")) {
      assertEquals(
          lines,
          sums(
              own("-by line " + inlining).stream()
                  .filter(row -> !row.get("line").isEmpty())
                  .toList(),
              row -> OsText.baseName(row.get("file")) + ":" + row.get("line"),
              EVENT));
    }
    assertContains(output("jprof perf.data -no-inline"), "Read with -no-inline");
  }

  private static String bare(String routine) {
    return RoutineName.bare(routine.replaceAll("\\(.*\\)", ""));
  }

  @Test
  void everyFormOfARecordingGivesCallersAndSourceAndTravels() {
    output(
        PRIVATE
            + FORTRAN
                .replace("$W/mgrid.f90", "mgrid.f90")
                .replace("gfortran", "cp $W/mgrid.f90 .; gfortran")
            + RECORD
            + "-z --call-graph dwarf ./program <input; perf record -q -e cpu-clock:u -o - sh -c"
            + " './program >/dev/null' <input | gzip >pipe.gz");
    List<Map<String, String>> direct = table("perf.data -by line");
    assertEquals(
        sums(output("perf script -G -F period,event"), "(?<count>\\d+) +(?<key>cpu-clock:u)"),
        sums(direct, row -> EVENT, EVENT));
    assertContains(output("jprof - <pipe.gz"), "resid", "mgrid.f90:");
    assertTrue(
        number(row(table("calls perf.data"), "routine", "main"), EVENT)
            > 0.9 * number(table("perf.data -by total").get(0), EVENT));
    output("gzip <perf.data | jprof import - -o home.out; rm program mgrid.f90 perf.data");
    assertEquals(direct, table("home.out -by line"));
    assertContains(output("jprof source home.out -routine resid"), "do k");
    assertContains(
        output("jprof home.out -format json"),
        "\"exit_status\": null",
        "\"wall_time\": null",
        "\"imported_from\": \"perf.data\"");
  }

  @Test
  void binariesAreFoundByBuildIdAndAnotherBuildIsNeverUsed() throws IOException {
    output(
        PRIVATE
            + FORTRAN
            + RECORD
            + "./program <input; cp -rL cache kept; mkdir -p root$PWD; cp program root$PWD; objcopy"
            + " --only-keep-debug program debuginfo; strip program -o executable; rm program;"
            + " gfortran -cpp -O1 -g $W/mgrid.f90 -o program");
    String jprof = "unset DEBUGINFOD_URLS; HOME=$PWD jprof perf.data -by line ";
    assertContains(output(jprof), "program (the file here is another build)", "[in program]");
    assertLacks(output(jprof), "mgrid.f90");
    assertContains(output(jprof + "-symfs root"), "mgrid.f90:");
    assertContains(output("mv kept .debug; " + jprof + "; rm -r .debug"), "mgrid.f90:");

    String id = output("readelf -n executable | sed -n 's/.*Build ID: //p'").strip();
    try (Server honest =
            new Server(
                Map.of(
                    "/buildid/" + id + "/executable",
                    folder.resolve("executable"),
                    "/buildid/" + id + "/debuginfo",
                    folder.resolve("debuginfo")));
        Server wrong =
            new Server(Map.of("/buildid/" + id + "/executable", folder.resolve("program")))) {
      String asking =
          "env -u XDG_CACHE_HOME -u DEBUGINFOD_CACHE_PATH HOME=$PWD DEBUGINFOD_URLS=%s jprof"
              + " perf.data -by line";
      assertContains(
          output(asking.replace("%s", wrong.url())),
          "another build",
          "Cannot fetch",
          "[in program]");
      assertContains(output(asking.replace("%s", honest.url())), "mgrid.f90:");
      assertTrue(Files.exists(folder.resolve(".cache/debuginfod_client/" + id + "/debuginfo")));
      assertLacks(output(jprof), "mgrid.f90");
    }
  }

  @Test
  void perfStatIsReadInEveryFormAndLocale() {
    output(
        "mkdir locales; for l in de_DE fr_FR; do localedef -i $l -f UTF-8 locales/$l.UTF-8; done");
    String work =
        " -e page-faults:u,task-clock:u gcc -fsyntax-only -x c++ -include iostream /dev/null";
    for (String form :
        List.of(
            "C:",
            "de_DE.UTF-8:",
            "fr_FR.UTF-8:",
            "de_DE.UTF-8:-x,",
            "C:-x';' -r 2",
            "fr_FR.UTF-8:-j",
            "C:-I 10")) {
      String[] parts = form.split(":", 2);
      String text =
          output(
              "LOCPATH=$PWD/locales LC_ALL="
                  + parts[0]
                  + " perf stat -o stat "
                  + parts[1]
                  + work
                  + "; cat stat");
      String ungrouped = text.replaceAll("(?<=\\d)[.\u202f\u00a0](?=\\d{3} )", "");
      assertEquals(
          sums(
              ungrouped,
              "(?:value\" : \"|^ *(?:[\\d.]{11} +)?)(?<count>\\d+)(?:[,.]\\d+\".*\"|"
                  + " +|[,;]+)(?<key>page-faults:u)"),
          sums(table("stat"), row -> "page-faults:u", "page-faults:u"),
          text);
    }
  }

  @Test
  void repeatsOfPerfStatAreComparedAndNeverWithSamples() {
    output(
        PRIVATE
            + "for size in 2 8; do for run in 1 2 3 4 5; do perf stat --append -o $size.txt -e"
            + " page-faults:u gcc -E -P -x c -DA=$size /dev/null; done; done; sed -i -E 's/^"
            + " *([0-9]+) +page-faults:u/ 1\\10 page-faults:u/' 8.txt; perf record -q -e"
            + " page-faults:u -c 1 true; cat 2.txt 8.txt >both.txt; perf stat record -o counts.data"
            + " -e page-faults:u true 2>counts.txt");
    assertEquals(
        List.of("higher", "repeats"),
        fields(
            row(table("compare both.txt -by total"), "measure", "page-faults:u"),
            "verdict",
            "evidence"));
    assertEquals(List.of("1", "2"), table("both.txt").stream().map(row -> row.get("run")).toList());
    assertContains(
        output("jprof compare 2.txt perf.data"), "counted on one side and sampled on the other");
    assertEquals(
        table("counts.txt").get(0).get("page-faults:u"),
        table("counts.data").get(0).get("page-faults:u"));
    assertContains(run("jprof source 2.txt").expect(2).err(), "only totals");
  }

  @Test
  void ratiosAreThoseThatPerfPrinted() {
    assertContains(output("jprof " + shared("perf-data/nehalem-llc.data")), "LLC_MISS_RATE 93.1%");
    String graviton = shared("perf-stat/graviton2-multiplexed.txt");
    Map<String, String> unknown = table(graviton).get(0);
    assertEquals(0.75, number(unknown, "IPC"), 0.005);
    assertEquals(0.04750, number(unknown, "CACHE_MISS_RATE"), 0.000_005);
    assertEquals("161469308", unknown.get("cycles"));
    for (String cpu : List.of("graviton2 L1D", "zen3 L2", "skylake LLC")) {
      Map<String, String> named =
          table(graviton + " -cpu " + cpu.substring(0, cpu.indexOf(' '))).get(0);
      assertEquals(
          List.of(cpu.substring(cpu.indexOf(' ') + 1) + "_MISS_RATE"),
          named.keySet().stream().filter(name -> name.endsWith("MISS_RATE")).toList());
    }
    List<Map<String, String>> runs = table(shared("perf-stat/topdown-3runs.txt"));
    String printed = output("cat " + shared("perf-stat/topdown-3runs.txt"));
    Map.of(
            "IPC",
            " +insn per",
            "BRANCH_MISS_RATE",
            "% of all branches",
            "RETIRING",
            "% retiring",
            "BAD_SPECULATION",
            "% bad",
            "FRONTEND_BOUND",
            "% frontend",
            "BACKEND_BOUND",
            "% backend")
        .forEach(
            (metric, words) -> {
              Matcher ratio = Pattern.compile("# +([\\d.]+)" + words).matcher(printed);
              for (Map<String, String> run : runs) {
                assertTrue(ratio.find());
                BigDecimal perfs = new BigDecimal(ratio.group(1));
                assertEquals(
                    perfs,
                    new BigDecimal(run.get(metric))
                        .movePointRight(metric.equals("IPC") ? 0 : 2)
                        .setScale(perfs.scale(), RoundingMode.HALF_UP));
              }
            });
  }

  @ParameterizedTest
  @CsvSource({"callgrind,callgrind_annotate", "cachegrind,cg_annotate"})
  void valgrindsOwnFilesAgreeWithItsAnnotators(String tool, String annotator) {
    compile("transpose", "-gdwarf-4");
    output(
        "valgrind -q --tool="
            + tool
            + " --cache-sim=yes --LL=1048576,16,64 --"
            + tool
            + "-out-file=out ./transpose 128 1 2>/dev/null");
    agree(annotator, "out", "D1mr");
    assertContains(output("jprof source out"), "SIMULATED", "LLC=1M:16", "transpose.c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"googlecode-issue34", "issue35", "no_entry_point", "selinux", "when_entry_point"})
  void soDoOtherPeoples(String name) {
    agree("callgrind_annotate", shared("callgrind/" + name + ".callgrind"), "Ir");
  }

  /** Our names fold clones and recursion, and drop return types; so must the annotator's. */
  private void agree(String annotator, String file, String event) {
    Map<String, Long> theirs = annotated(annotator, file, event);
    long all = theirs.values().stream().mapToLong(count -> count).sum();
    theirs.keySet().removeIf(name -> name.startsWith("PROGRAM TOTALS"));
    long listed = theirs.values().stream().mapToLong(count -> count).sum();
    long total = all - listed;
    if (total != listed) {
      theirs.put("[in no routine]", total - listed);
    }
    List<Map<String, String>> rows = table(file);
    Map<String, Long> ours = sums(rows, row -> row.get("full_name"), event);
    Map<String, Long> expected = new TreeMap<>();
    ForeignNames names = new ForeignNames();
    theirs.forEach(
        (name, count) ->
            expected.merge(
                name.equals("???")
                    ? CodeModule.UNKNOWN
                    : names.of(name.replaceFirst("'.*", ""), "").fullName(),
                count,
                Long::sum));
    assertEquals(expected, ours);
  }

  /** Answers on this machine alone, with the files that it was given. */
  private static final class Server implements AutoCloseable {
    private final ServerSocket socket = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());

    Server(Map<String, Path> files) throws IOException {
      new Thread(() -> serve(files)).start();
    }

    String url() {
      return "http://localhost:" + socket.getLocalPort();
    }

    private void serve(Map<String, Path> files) {
      while (!socket.isClosed()) {
        try (Socket client = socket.accept()) {
          List<String> request =
              new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                  .lines()
                  .takeWhile(line -> !line.isEmpty())
                  .toList();
          Path file = files.get(request.get(0).split(" ", 3)[1]);
          byte[] body = file == null ? new byte[0] : Files.readAllBytes(file);
          client
              .getOutputStream()
              .write(
                  ("HTTP/1.0 "
                          + (file == null ? 404 : 200)
                          + " -\r\nContent-Length: "
                          + body.length
                          + "\r\n\r\n")
                      .getBytes(UTF_8));
          client.getOutputStream().write(body);
        } catch (IOException closed) {
          // The loop's condition tells whether it was the client's end or ours.
        }
      }
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
