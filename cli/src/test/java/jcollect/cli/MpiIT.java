package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MpiIT extends Workbench {
  private static final String ANYWHERE =
      "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"
          + " OMPI_MCA_rmaps_base_oversubscribe=1"
          + " PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe; ";

  private static String record(String library, boolean eachRank, int ranks, String command) {
    String launcher = "mpirun." + library + " -n " + ranks + " ";
    return ANYWHERE
        + (eachRank ? launcher + "jcollect -mpi " : "jcollect -mpi " + launcher)
        + command;
  }

  private List<Map<String, String>> callsOf(String call, String keys) {
    return table("mpi -by " + keys).stream().filter(row -> row.get("call").equals(call)).toList();
  }

  private static void assertBarriers(
      String printed, List<Map<String, String>> barriers, int ranks) {
    List<String[]> lines =
        printed
            .lines()
            .filter(line -> line.startsWith("barrier"))
            .map(line -> line.split(" +", -1))
            .toList();
    assertEquals(ranks, lines.size(), printed);
    for (String[] words : lines) {
      double seconds = Double.parseDouble(words[2]);
      assertEquals(
          seconds, number(row(barriers, "rank", words[1]), "time"), Math.max(0.05, seconds / 10));
    }
  }

  @ParameterizedTest
  @CsvSource({"openmpi,false", "openmpi,true", "mpich,false", "mpich,true"})
  void everyKindOfCallHasItsBytesAndPeers(String library, boolean eachRank) {
    output("mpicc." + library + " -O2 -g $W/mpi_bytes.c -o program");
    String printed = output(record(library, eachRank, 3, "./program"));
    assertEquals(eachRank, Files.isDirectory(folder.resolve("jprof.out")));
    String first = lineOf("mpi_bytes.c", "FIRST");
    assertBarriers(
        printed,
        callsOf("MPI_Barrier", "line,rank").stream()
            .filter(row -> row.get("line").equals(first))
            .toList(),
        3);
    Map<String, String> bytes = new TreeMap<>();
    table("mpi").stream()
        .filter(row -> !row.get("bytes").isEmpty())
        .forEach(row -> bytes.put(row.get("call").substring(4), row.get("bytes")));
    assertEquals(
        "{Allgatherv=24, Allreduce=84, Alltoall=144, Bcast=60, File_write_at_all=204, Gather=24,"
            + " Get=52, Irecv=24, Put=44, Recv=100, Scatterv=24, Send=100, Start=24}",
        bytes.toString());
    assertEquals(
        """
        rank,to,messages,bytes,basis
        0,2,1,152,traced
        1,2,1,44,traced
        0,1,2,24,traced
        """,
        output("jprof mpi -by peer -format csv"));
    assertEquals(
        List.of("15", "2", "24"),
        fields(row(table("mpi -by size"), "from_bytes", "8"), "to_bytes", "messages", "bytes"));
  }

  @ParameterizedTest
  @CsvSource({
    "openmpi,MPIF,false",
    "openmpi,MODULE,true",
    "openmpi,F08,false",
    "mpich,MPIF,true",
    "mpich,MODULE,false",
    "mpich,F08,true"
  })
  void fortranCallsCountOnce(String library, String binding, boolean eachRank) {
    output("mpif90." + library + " -g -D" + binding + " $W/mpi_bytes.F90 -o program 2> /dev/null");
    assertBarriers(
        output(record(library, eachRank, 2, "./program")), callsOf("MPI_Barrier", "call,rank"), 2);
    List<Map<String, String>> calls = table("mpi");
    assertEquals(9, calls.size(), calls::toString);
    assertEquals(List.of("1", "8000"), fields(row(calls, "call", "MPI_Send"), "calls", "bytes"));
    assertEquals(List.of("1", "8000"), fields(row(calls, "call", "MPI_Recv"), "calls", "bytes"));
    assertEquals(
        List.of("2", "80"), fields(row(calls, "call", "MPI_File_write_at"), "calls", "bytes"));
  }

  @ParameterizedTest
  @CsvSource({"openmpi,MPIF", "openmpi,F08", "mpich,MODULE", "mpich,F08"})
  void everyWaitAndTestGivesItsBytesToTheLineThatPosted(String library, String binding) {
    output(
        "mpif90." + library + " -g -D" + binding + " $W/mpi_receives.F90 -o program 2> /dev/null");
    output(record(library, false, 2, "./program"));
    List<Map<String, String>> posted = callsOf("MPI_Irecv", "line");
    assertEquals("80", row(posted, "line", lineOf("mpi_receives.F90", "FIRST")).get("bytes"));
    assertEquals("8000", row(posted, "line", lineOf("mpi_receives.F90", "SECOND")).get("bytes"));
    assertLacks(output("jprof mpi"), "Bytes leave out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpich"})
  void receivesThatAreManyPersistentCancelledOrAnotherThreadsAreCounted(String library) {
    output("mpicc." + library + " -O2 -g -pthread $W/mpi_requests.c -o program");
    output(record(library, false, 1, "./program"));
    List<Map<String, String>> calls = table("mpi");
    assertEquals(
        List.of("3002", "12000"), fields(row(calls, "call", "MPI_Irecv"), "calls", "bytes"));
    assertEquals(List.of("3", "24"), fields(row(calls, "call", "MPI_Start"), "calls", "bytes"));
    assertContains(output("jprof mpi"), "Bytes leave out 1 posted receive ");
  }

  @Test
  void aSimulatedJobIsAnnouncedOnceAndItsPollingIsNotCalledExact() {
    output("mpicc.mpich -O2 -g $W/mpi_truth.c -o program");
    String said =
        run(record("mpich", true, 2, "-dcache -engine simulate ./program")).expect(0).err();
    assertEquals(1, said.lines().filter(line -> line.contains("simulating")).count(), said);
    assertEquals("8000", row(table("mpi"), "call", "MPI_Recv").get("bytes"));
    assertContains(output("jprof compare jprof.out jprof.out"), "Ranks poll as they wait");
  }

  @Test
  void theCommandThatChecksAdviceRunsAllRanksAgain() {
    output("cp $W/transpose.c .; gcc -O2 -g transpose.c -o program");
    output(record("mpich", true, 2, "-arrays -engine simulate " + CACHES + "./program 1024 1"));

    assertContains(
        output("jprof advise"),
        "\nmpirun -n 2 jcollect -arrays",
        "\njprof compare jprof.out after.out\n");
    assertContains(
        output("jprof advise jprof.out/rank-1.jprof"),
        "jprof compare jprof.out/rank-1.jprof after.out -rank 1\n");
  }

  /** Serial builds of solvers bring such a library, with no C binding. */
  @Test
  void aStubOfMpiForFortranAloneRunsOn() {
    write("stub.f90", "subroutine mpi_init(e)\ninteger e\ne = 0\nend\n");
    write("main.f90", "integer e\ncall mpi_init(e)\nprint '(a)', 'ran'\nend\n");
    output("gfortran -shared -fPIC stub.f90 -o libstub.so; gfortran main.f90 $PWD/libstub.so");
    Shell.Result result = run("jcollect -mpi ./a.out").expect(0);
    assertEquals("ran\n", result.out());
    assertContains(result.err(), "libstub.so is neither Open MPI");
  }

  @ParameterizedTest
  @CsvSource({
    "openmpi,abort,MPI_Abort was called by rank 1",
    "mpich,crash,MPI_Finalize was never reached by ranks 0-2"
  })
  void aJobThatDiesOpensAsPartial(String library, String how, String message) {
    output("mpicc." + library + " -O2 -g $W/mpi_bytes.c -o program");
    assertNotEquals(0, run(record(library, false, 3, "./program " + how)).status());
    assertContains(output("jprof mpi").replaceAll("\\s+", " "), "PARTIAL", message);
    assertEquals("1", row(callsOf("MPI_Barrier", "call,rank"), "rank", "1").get("calls"));
  }

  @Test
  void openMpWorksWithinRanksAndCallsAreCompared() {
    write(
        "both.c",
        """
        #include <mpi.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            int rank;
            MPI_Init(&argc, &argv);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            for (int i = 0; i <= rank; i++) {
        #pragma omp parallel num_threads(2)
                usleep(rank * 500000);
            }
            for (int i = 0; i < argc; i++) MPI_Barrier(MPI_COMM_WORLD);
            return MPI_Finalize();
        }
        """);
    output("mpicc.mpich -g -fopenmp both.c -o program");
    output(record("mpich", true, 2, "-openmp ./program a"));
    assertEquals("2", row(table("openmp -by region,rank"), "rank", "1").get("instances"));
    assertEquals("1", table("openmp -rank 0").get(0).get("instances"));
    assertContains(output("jprof mpi"), "wait most for rank 1");
    output(record("mpich", true, 2, "./program a b c"));
    List<Map<String, String>> barrier =
        table("compare jprof.out.old jprof.out -by call").stream()
            .filter(row -> row.get("call").equals("MPI_Barrier"))
            .toList();
    assertEquals(List.of("2", "4"), fields(row(barrier, "measure", "calls"), "before", "after"));
  }
}
