package jcollect.collector.perf;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import jcollect.collector.machine.Machine;
import jcollect.events.base.Environment;
import jcollect.testing.FakeSystem;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RingBudgetTest {
  @TempDir Path root;

  /** By default a user may lock 516 KB for each of the 256 processors. Sizes are in KB. */
  @ParameterizedTest
  @CsvSource({
    // variables, bound to, ulimit -l, wrapper: processors watched, room for each
    "HOME=/, 1, 0, false, 256, 516",
    "HOME=/, 256, 8192, false, 256, 548",
    "OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=1024 OMPI_COMM_WORLD_LOCAL_SIZE=256, 1, 64, false,"
        + " 1, 516",
    "SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=80 SLURM_STEP_TASKS_PER_NODE=32(x2), 8, 64, false, 8, 516",
    "PMI_RANK=3 PMI_SIZE=4096, 1, 0, false, 1, 516",
    "PMI_RANK=3 PMI_SIZE=256 MPI_LOCALNRANKS=256, 256, 8192, false, 256, 32",
    "PMI_RANK=3 PMI_SIZE=256, 1, 64, true, 1, 516",
    "PMI_RANK=3 PMI_SIZE=4, 1, 64, true, 256, 129"
  })
  void allTheRanksOfANodeFitItsLimits(
      String variables, int bound, long limit, boolean wrapper, int cpus, long room) {
    FakeSystem.of(root, "intel 0x8f").put("sys/devices/system/cpu/online", "0-255");
    BitSet affinity = new BitSet();
    affinity.set(256 - bound, 256);
    RingBudget budget =
        RingBudget.of(
            new Machine(root, new BitSet()),
            new Environment(List.of(variables.split(" "))),
            affinity,
            limit << 10,
            wrapper);
    assertEquals(
        List.of(cpus, room), List.of(budget.cpus().cardinality(), budget.bytesPerRing() >> 10));
  }
}
