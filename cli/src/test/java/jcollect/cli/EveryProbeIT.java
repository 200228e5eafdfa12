package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** All probes in one run. The right values are those in the comment of every_probe.c. */
class EveryProbeIT extends Workbench {
  @Test
  void eachProbeGivesItsKnownFiguresBesideTheOthers() {
    output("mpicc.mpich -O2 -g -fopenmp -fopenacc -I$ROOT/include $W/every_probe.c -o program");
    assertEquals(
        output("./program"),
        output(
            "jcollect -event PAGE_FAULTS:1 -trace fill -regions -openmp -mpi -openacc -arrays"
                + " ./program"));
    List<Map<String, String>> spans = table("elapsed");
    assertEquals("6", row(spans, "routine", "step").get("calls"));
    assertEquals("6", row(spans, "routine", "fill").get("calls"));
    assertEquals(2048, number(row(spans, "routine", "fill"), "PAGE_FAULTS"), 8);
    assertEquals(
        List.of("5", "2"),
        fields(row(table("openmp"), "routine", "in_parallel"), "instances", "threads"));
    assertEquals(
        List.of("5", "40"), fields(row(table("mpi"), "call", "MPI_Allreduce"), "calls", "bytes"));
    assertEquals(
        List.of("6", "on_device"),
        fields(row(table("gpu"), "name", "acc_compute_construct"), "calls", "routine"));
    Map<String, String> block =
        row(
            table("-region step -by array"),
            "array_origin",
            "every_probe.c:" + lineOf("every_probe.c", "BLOCK"));
    assertEquals("4194304", block.get("array_bytes"));
    assertEquals(1024, number(block, "PAGE_FAULTS"), 1);
  }
}
