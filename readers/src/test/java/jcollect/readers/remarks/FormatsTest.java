package jcollect.readers.remarks;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import jcollect.events.profile.Remark;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compilers and versions that are not at hand, in text of our own. */
class FormatsTest {
  @TempDir Path folder;

  private Reading read(String text) {
    return Reading.of(folder, text);
  }

  @Test
  void oneLogMayHoldFourCompilers() {
    Reading reading = read(Reading.fixture("mixed.log"));
    assertEquals(
        """
        a.c:8 missed LOOP not vectorised: gcc tells only that its last vector size did not fit
        a.c:14 done LOOP vectorised, 32-byte vectors
        a.c:14 note LOOP versioned: in case arrays overlap
        a.c:14 done REMAINDER vectorised, 16-byte vectors
        a.c:20 done LOOP unrolled 8 times
        b.cpp:5 note LOOP not vectorised: iterations may depend on one another
        b.cpp:5 missed LOOP not vectorised: iterations may depend on one another
        b.cpp:12 missed LOOP not vectorised: the transformation that was asked for failed
        :0 done STATEMENT inlined grid::cell::get
        ../lib/c.f90:11 done LOOP unrolled 4 times
        d.f:31 done LOOP vectorised
        """,
        reading.digest());
    assertEquals(16, reading.remarks().size());
    assertEquals(
        List.of("gcc", "clang", "pgi", "intel"),
        reading.remarks().stream().map(Remark::compiler).distinct().toList());
    assertContains(reading.texts(), "Use a pragma Backward loop carried data dependence.");
  }

  @Test
  void oldGccHasOnlyNotes() {
    Reading reading =
        read(
            """
            Analyzing loop at a.c:30
            a.c:30: note: ===== analyze_loop_nest =====
            a.c:30: note: Access function of PHI: {0, +, 1}_1
            a.c:30: note: not vectorized: iteration count too small.
            a.c:30: note: ***** Re-trying analysis with vector size 16
            a.c:30: note: LOOP VECTORIZED.
            Analyzing loop at a.c:20
            a.c:20: note: not vectorized: loop contains function calls or data references that cannot be analyzed
            a.c:5: note: vectorized 1 loops in function.
            a.c:20: note: ===vect_slp_analyze_bb===
            a.c:20: note: not vectorized: no vectype for stmt: x = y;
            a.c:20: note: not vectorized: not enough data-refs in basic block.
            a.c:40: note: Completely unroll loop 3 times
            """);
    assertEquals(
        """
        a.c:30 done LOOP vectorised
        a.c:20 missed LOOP not vectorised: it has a call
        a.c:40 done LOOP unrolled completely
        """,
        reading.digest());
    assertEquals(11, reading.remarks().size());
  }

  @Test
  void oldGccsStraightLineFailuresAreToldWithoutTheirHeadings() {
    assertEquals(
        "a.c:7 missed LOOP not vectorised: it has branches\n",
        read("""
        a.c:7:3: note: not vectorized: control flow in loop.
        a.c:7:3: note: bad loop form.
        a.c:9:5: note: not vectorized: no vectype for stmt: x = y;
        a.c:9:5: note: not vectorized: no grouped stores in basic block.
        """)
            .digest());
  }

  @Test
  void newGccNamesItsEpiloguesAndMayFailBeforeItSucceeds() {
    assertEquals(
        """
        C:\\my code\\a.c:9 done LOOP vectorised, 64-byte vectors
        C:\\my code\\a.c:9 done REMAINDER vectorised, 64-byte vectors
        """,
        read("""
        @:9:23: missed: couldn't vectorize loop
        @:9:23: missed: Loop costings not worthwhile.
        @:9:23: optimized: loop vectorized using 64 byte vectors and unroll factor 8
        @:9:23: optimized: epilogue loop vectorized using masked 64 byte vectors and unroll factor 8
        """
                .replace("@", "C:\\my code\\a.c"))
            .digest());
  }

  @Test
  void aReasonStaysPutIfGccPlacesItsLoopInAnAccessor() {
    assertEquals(
        "a.cc:51 missed LOOP not vectorised: its accesses are indirect\n",
        read("""
        field.h:12:40: missed: couldn't vectorize loop
        a.cc:51:9: missed: not vectorized: not suitable for gather load _5 = *_4;
        """)
            .digest());
  }

  @Test
  void clangsReasonAloneIsAFailure() {
    assertEquals(
        "a.c:4 missed LOOP not vectorised: it has branches\na.c:9 done LOOP vectorised, 8 wide\n",
        read("""
        a.c:4:5: remark: loop not vectorized: loop contains a switch statement
        a.c(9,3): remark: vectorized loop (vectorization width: 8, interleaved count: 2) [-Rpass=loop-vectorize]
        """)
            .digest());
  }

  @Test
  void yamlScalarsComeInEveryStyleAndLoadNothing() {
    Reading reading =
        read(
            """
            --- !Passed
            Pass:            inline
            Name:            !!java.io.File [x]
            DebugLoc:        { File: 'it''s, Line: 1/a.c',\s
                               Line: 12, Column: 3 }
            Function:        _ZN4grid5FieldD2Ev
            Hotness:         30
            Args:
              - String:          'one
            ...: two '
              - Callee:          *alias
                DebugLoc:        { File: b.c, Line: 99, Column: 0 }
              - String:          "\\n\\"caf\\xE9\\" "
              - String:          |
                  three: 3
                  four
              - Count:           '5'
            ...
            --- !Other
            Pass: nothing
            """);
    assertEquals("it's, Line: 1/a.c:12 grid::Field::~Field\n", reading.places());
    assertEquals("one ...: two *alias \"café\" three: 3 four 5\n", reading.texts());
  }

  @Test
  void classicIntel() {
    Reading reading = read(Reading.fixture("classic.optrpt"));
    assertEquals(
        """
        heat.f90:14 done STATEMENT inlined wrap
        edges.f90:5 done STATEMENT inlined clamp
        edges.f90:7 missed STATEMENT not inlined for_stop_core: its body is not available
        heat.f90:18 missed STATEMENT not inlined dump: it is too large
        heat.f90:19 done STATEMENT parallel: OpenMP
        heat.f90:20 done OUTER_LOOP interchanged
        heat.f90:20 done OUTER_LOOP tiled by 128
        heat.f90:21 note LOOP versioned: chosen at run time
        heat.f90:21 done LOOP vectorised, 8 wide
        heat.f90:21 done LOOP prefetched
        heat.f90:21 missed REMAINDER not vectorised: it would not be faster
        heat.f90:25 missed LOOP not vectorised: an operation has no vector form
        heat.f90:25 missed LOOP not interchanged: imperfect loop nest
        """,
        reading.digest());
    assertContains(reading.places(), "edges.f90:5 wrap", "heat.f90:21 relax", "heat.f90:10 relax");
  }

  @Test
  void ifx() {
    Reading reading = read(Reading.fixture("icx.optrpt"));
    assertEquals(
        """
        my src/heat.F90:19 done STATEMENT parallel: OpenMP
        my src/heat.F90:21 missed LOOP not vectorised: this is its fallback version
        my src/heat.F90:21 note LOOP versioned: chosen at run time
        my src/heat.F90:21 done LOOP vectorised, 2 wide
        my src/heat.F90:21 done LOOP unrolled 4 times
        my src/heat.F90:14 done STATEMENT inlined wrap
        my src/heat.F90:18 missed STATEMENT not inlined dump: it is too large
        """,
        reading.digest());
    assertTrue(reading.remarks().stream().allMatch(r -> r.routine().equals("relax")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          relax.constprop.0                                     | relax
          __heat_MOD_relax                                      | relax
          heat_mp_relax_                                        | relax
          _QMheatPrelax                                         | relax
          _ZL5relaxPdi._omp_fn.0                                | relax
          _ZN4grid5FieldIdLi3EEixEi                             | grid::Field::operator[]
          _ZStlsISt11char_traitsIcEERSoS2_PKc                   | std::operator<<
          _ZZ4mainENKUliE_clEi                                  | main
          _ZN12_GLOBAL__N_15relaxEv                             | (anonymous namespace)::relax
          _ZN99                                                 | _ZN99
          double& grid::Field::at(int) const                    | grid::Field::at
          T* make(size_t) [with T = double]                     | make
          void grid::run<unsigned int, void (*)(int)>(int)      | grid::run<unsigned int, void (*)(int)>
          double Field::operator()(int, int)                    | Field::operator()
          _INTERNAL_5_a_cpp_main::(anonymous namespace)::f(int) | (anonymous namespace)::f
          """)
  void routinesAreNamedAsInTheSource(String spelling, String name) {
    assertEquals(name, RoutineNames.of(spelling));
  }
}
