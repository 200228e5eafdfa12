package jcollect.readers.imports;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jcollect.events.formula.Derivation;
import jcollect.events.formula.MetricBook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the counts of real processors, our shares are those that perf printed beside them. */
class TopDownImportTest {
  @TempDir Path folder;

  private Imported read(String cpu, String counts) throws IOException {
    String text =
        " Performance counter stats for 'system wide':\n\n"
            + counts
            + "\n 1.000000000 seconds time elapsed\n";
    return Imported.of(Files.writeString(folder.resolve("stat"), text).toString(), cpu, List.of());
  }

  private static MetricBook book(Imported run) {
    MetricBook book = new MetricBook();
    book.addAll(run.profile().metrics());
    return book;
  }

  /** Takes names and percentages by turns. */
  private static void assertShares(Imported run, String printed) {
    MetricBook book = book(run);
    String[] words = printed.split(" ");
    for (int i = 0; i < words.length; i += 2) {
      Derivation share = book.derive(book.require(words[i]), name -> false);
      double value =
          share.evaluate(share.inputs().stream().mapToDouble(run::weight).toArray(), Map.of());
      assertEquals(words[i + 1], String.format(Locale.ROOT, "%.1f", 100 * value), words[i]);
    }
  }

  /** Comet Lake, from the README of the public project "Multi Dimension Index Folding". */
  @Test
  void skylakeWithHyperThreading() throws IOException {
    String level1 =
        """
        224410793 CPU_CLK_UNHALTED.REF_XCLK
        3221252522 IDQ_UOPS_NOT_DELIVERED.CORE
        159418755 INT_MISC.RECOVERY_CYCLES_ANY
        218940885 CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE
        31282403841 CPU_CLK_UNHALTED.THREAD
        43694353015 UOPS_RETIRED.RETIRE_SLOTS
        45936574074 UOPS_ISSUED.ANY
        """;
    assertShares(
        read("cometlake", level1),
        "RETIRING 35.4 FRONTEND_BOUND 2.6 BACKEND_BOUND 60.0 BAD_SPECULATION 2.1");
    assertShares(
        read(
            "skylake",
            """
            222978644 CPU_CLK_UNHALTED.REF_XCLK
            3381641335 IDQ_UOPS_NOT_DELIVERED.CORE
            406136936 EXE_ACTIVITY.BOUND_ON_STORES
            1994383700 EXE_ACTIVITY.1_PORTS_UTIL
            156868609 INT_MISC.RECOVERY_CYCLES_ANY
            220331304 CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE
            30958604463 CPU_CLK_UNHALTED.THREAD
            45333783693 UOPS_RETIRED.RETIRE_SLOTS
            16521345428 CYCLE_ACTIVITY.STALLS_MEM_ANY
            2772832240 EXE_ACTIVITY.2_PORTS_UTIL
            17463753247 CYCLE_ACTIVITY.STALLS_TOTAL
            45256790039 UOPS_ISSUED.ANY
            """),
        "MEMORY_BOUND 48.8 CORE_BOUND 11.4");

    Imported unknown = read("", level1);
    assertTrue(book(unknown).find("RETIRING").isEmpty());
    assertContains(unknown.said(), "top-down formulas", "-cpu MODEL");
  }

  /** From the perf wiki's page "Top-down analysis with the perf tool". */
  @Test
  void iceLakeWithItsCorrections() throws IOException {
    assertShares(
        read(
            "icelake",
            """
            72813380 TOPDOWN.SLOTS
            18560273 topdown-retiring
            17703645 topdown-fe-bound
            43171 INT_MISC.UOP_DROPPING
            31980778 topdown-be-bound
            55052 cpu/INT_MISC.RECOVERY_CYCLES,cmask=1,edge/
            4568682 topdown-bad-spec
            """),
        "RETIRING 25.5 BACKEND_BOUND 44.3 FRONTEND_BOUND 24.3 BAD_SPECULATION 6.0");
    assertShares(
        read(
            "icelake",
            """
            18599045 topdown-retiring
            1253770 EXE_ACTIVITY.BOUND_ON_STORES
            17504983 topdown-fe-bound
            1769443 EXE_ACTIVITY.1_PORTS_UTIL
            29266144 topdown-be-bound
            55050 cpu/INT_MISC.RECOVERY_CYCLES,cmask=1,edge/
            2934845 CYCLE_ACTIVITY.STALLS_MEM_ANY
            6667954 CYCLE_ACTIVITY.STALLS_TOTAL
            1775168 EXE_ACTIVITY.2_PORTS_UTIL
            4376245 topdown-bad-spec
            """),
        "CORE_BOUND 24.9 MEMORY_BOUND 17.5");
  }

  /**
   * From Kan Liang's patch that gave perf stat level 2 by default, on the kernel's mailing list.
   */
  @Test
  void sapphireRapidsNamedOrNot() throws IOException {
    for (String cpu : List.of("", "spr")) {
      assertShares(
          read(
              cpu,
              """
              8431908 slots:u
              1554116 topdown-retiring:u
              1289585 topdown-bad-spec:u
              2810636 topdown-fe-bound:u
              2810636 topdown-be-bound:u
              1454917 topdown-mem-bound:u
              """),
          "RETIRING 18.4 BAD_SPECULATION 15.2 FRONTEND_BOUND 33.2 BACKEND_BOUND 33.2 MEMORY_BOUND"
              + " 17.2 CORE_BOUND 16.0");
    }
  }

  /** From Ian Rogers's patch on which event displays a metric, on the kernel's mailing list. */
  @Test
  void eachKindOfCoreOfAlderLakeHasItsOwnShares() throws IOException {
    Imported run =
        read(
            "alderlake",
            """
            7782334296 cpu_core/TOPDOWN.SLOTS/
            2668927977 cpu_core/topdown-retiring/
            803623987 cpu_core/topdown-bad-spec/
            1555265776 cpu_core/topdown-fe-bound/
            2792733013 cpu_core/topdown-be-bound/
            279769310 cpu_atom/TOPDOWN_RETIRING.ALL/
            457917232 cpu_atom/CPU_CLK_UNHALTED.CORE/
            783519226 cpu_atom/TOPDOWN_FE_BOUND.ALL/
            10790192 cpu_core/INT_MISC.UOP_DROPPING/
            879845633 cpu_atom/TOPDOWN_BE_BOUND.ALL/
            """);
    assertShares(
        run,
        "BAD_SPECULATION_CPU_CORE 10.4 FRONTEND_BOUND_CPU_CORE 19.7 BACKEND_BOUND_CPU_CORE 35.7"
            + " RETIRING_CPU_CORE 34.1");
    assertShares(
        run,
        "BAD_SPECULATION_CPU_ATOM 15.1 FRONTEND_BOUND_CPU_ATOM 34.2 BACKEND_BOUND_CPU_ATOM 38.4"
            + " RETIRING_CPU_ATOM 12.2");
    assertTrue(book(run).find("RETIRING").isEmpty());
    String oneKind =
        "retiring bad-spec fe-bound be-bound ".replaceAll("(\\S+) ", "1 cpu_core/topdown-$1/\n");
    assertShares(read("", oneKind), "RETIRING_CPU_CORE 25.0");
  }

  /** From public notes on branchless input processing, and an EPYC 9124 in pivotlake.io's blog. */
  @Test
  void zen4() throws IOException {
    assertShares(
        read(
            "zen4",
            """
            219730483625 de_src_op_disp.all (49.98%)
            44116386583 ls_not_halted_cyc (49.98%)
            214351198437 ex_ret_ops (49.98%)
            0 de_no_dispatch_per_slot.smt_contention (50.02%)
            44115576995 ls_not_halted_cyc (50.02%)
            5543991665 de_no_dispatch_per_slot.no_ops_from_frontend (50.02%)
            44116420605 ls_not_halted_cyc (50.02%)
            39403115284 de_no_dispatch_per_slot.backend_stalls (49.98%)
            44117209499 ls_not_halted_cyc (49.98%)
            """),
        "BAD_SPECULATION 2.0 RETIRING 81.0 SMT_CONTENTION 0.0 FRONTEND_BOUND 2.1 BACKEND_BOUND"
            + " 14.9");
    assertShares(
        read(
            "genoa",
            """
            8364109137 ex_no_retire.load_not_complete
            38233214040 de_no_dispatch_per_slot.backend_stalls
            8977647849 ex_no_retire.not_complete
            11861387798 ls_not_halted_cyc
            11431618219 ex_ret_ops
            11858248045 ls_not_halted_cyc
            """),
        "MEMORY_BOUND 50.1 RETIRING 16.1");
  }

  /**
   * From Jing Zhang's patches that gave perf the metrics of Neoverse N2, on the kernel's mailing
   * list. Each group has its own cycles; without the erratum's correction, retiring is negative.
   */
  @Test
  void neoverseN2WithItsErratum() throws IOException {
    assertShares(
        read(
            "neoverse-n2",
            """
            4310905590 cpu_cycles (66.87%)
            25009763735 stall_slot (66.87%)
            855659327 op_spec (66.87%)
            854335288 op_retired (66.87%)
            4330308058 cpu_cycles (66.99%)
            10207186460 stall_slot_frontend (66.99%)
            4316583673 cpu_cycles (66.65%)
            14979136808 stall_slot_backend (66.65%)
            """),
        "BAD_SPECULATION 0.0 RETIRING 4.0 FRONTEND_BOUND 27.1 BACKEND_BOUND 69.4");
  }
}
