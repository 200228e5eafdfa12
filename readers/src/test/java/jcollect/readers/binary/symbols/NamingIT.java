package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import jcollect.events.profile.Frame;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiled routines have the names of their source, however they were inlined or outlined. */
class NamingIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"g++ -O0", "g++ -O2", "g++ -O2 -flto -shared", "clang++ -O0", "clang++ -O2"})
  void cppRoutines(String compiler) throws IOException {
    List<Resolution> all =
        build(compiler + " -g -fopenmp -fPIC -Wl,--unresolved-symbols=ignore-all $S/grid.cpp");
    Path header = Code.FIXTURES.resolve("grid.h");
    Path source = Code.FIXTURES.resolve("grid.cpp");
    assertEquals(
        Set.of(
            "ns::Grid<double>::sweep | ns::Grid<double>::sweep(int) | grid.h",
            "ns::Grid<float>::sweep | ns::Grid<float>::sweep(int) | grid.h"),
        Code.routinesAt(all, header, "SWEEP"));
    assertEquals(Set.of("shared | shared(int) | grid.h"), Code.routinesAt(all, header, "SHARED"));
    String hidden = "(anonymous namespace)::hidden";
    assertEquals(
        Set.of(hidden + " | " + hidden + "(ns::Grid<double> const&, int) | grid.cpp"),
        Code.routinesAt(all, source, "HIDDEN"));
    assertEquals(
        Set.of("spawn | spawn(double*, int) | grid.cpp"), Code.routinesAt(all, source, "TASK"));
    String lambda =
        compiler.startsWith("g++")
            ? "::{lambda at 23:18}::operator()"
            : "::{lambda $_0}::operator()";
    assertEquals(
        Set.of(
            "total" + lambda + " | total(double const*, int)" + lambda + "(int) const | grid.cpp"),
        Code.routinesAt(all, source, "LAMBDA"));
    assertTrue(Code.fullNames(all).contains("main"));
    assertEquals(
        List.of(),
        Code.fullNames(all).stream()
            .filter(name -> name.contains("omp_") && !name.endsWith("@plt"))
            .toList());
    assertInstancesAreNotSwapped(all);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2"})
  void clangBodiesOfTemplatesOnArm64(String level) throws IOException {
    Code.run(
        folder,
        """
        cat > fill.cpp <<'END'
        template <class T> void fill(T *a, int n) {
        #pragma omp parallel for
          for (int i = 0; i < n; i++) a[i] = i; // FILL
        }
        void both(float *a, double *b) { fill(a, 900); fill(b, 900); }
        END
        """);
    List<Resolution> all =
        build(
            "clang++ --target=aarch64-linux-gnu -g -Xclang -fopenmp -fPIC -shared -nostdlib"
                + " -fuse-ld=lld fill.cpp "
                + level);
    assertEquals(
        Set.of(
            "fill<float> | fill<float>(float*, int) | fill.cpp",
            "fill<double> | fill<double>(double*, int) | fill.cpp"),
        Code.routinesAt(all, folder.toRealPath().resolve("fill.cpp"), "FILL"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2",
        "gcc -O2 -flto",
        "clang -O2",
        "clang -O0",
        "clang -O2 -fno-pie -no-pie"
      })
  void openMpBodyInC(String compiler) throws IOException {
    List<Resolution> all = build(compiler + " -g -fopenmp $W/private.c");
    assertEquals(
        Set.of("main | main | private.c"),
        Code.routinesAt(all, Shell.WORKLOADS.resolve("private.c"), "ORACLE */"));
  }

  @Test
  void clangBodiesOfManyInstancesInOneLoopAreNeverSwapped() throws IOException {
    Code.run(
        folder,
        """
        cat > many.cpp <<'END'
        template <int N> __attribute__((always_inline)) inline int pick(int i) { return i / N; }
        template <int N> static void fill(int *a) {
        #pragma omp parallel for
          for (int i = 0; i < 900; i++) a[i] = pick<N>(a[i]);
        }
        int main(int n, char **v) {
          for (int *a = (int *)v; n--; ) { fill<3>(a); fill<5>(a); fill<7>(a); }
        }
        END
        """);
    Set<String> pairs =
        build("clang++ -O2 -g -fopenmp many.cpp -fPIC").stream()
            .filter(resolution -> resolution.frames().size() == 2)
            .map(
                resolution ->
                    resolution.frames().get(0).routine() + outermost(resolution).routine())
            .filter(pair -> pair.startsWith("pick"))
            .collect(Collectors.toSet());
    assertEquals(3, pairs.size(), pairs::toString);
    for (String pair : pairs) {
      assertTrue(pair.matches("pick(<.>)(.* \\| )?fill\\1( \\| .*)?"), pair);
    }
  }

  @Test
  void clangBodyWithoutDebugInformationBelongsToTheRoutineThatStartsIt() throws IOException {
    Set<String> names = Code.fullNames(build("clang -O2 -fopenmp $W/private.c"));
    assertEquals(List.of(), names.stream().filter(name -> name.contains("omp_o")).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O3", "-O3 -flto"})
  void fortranRoutines(String options) throws IOException {
    List<Resolution> all = build("gfortran -g -fopenmp $S/solver.f90 " + options);
    Path source = Code.FIXTURES.resolve("solver.f90");
    assertEquals(
        Set.of("init | solver::init | solver.f90"), Code.routinesAt(all, source, "SOLVER"));
    assertEquals(Set.of("init | mesh::init | solver.f90"), Code.routinesAt(all, source, "MESH"));
    assertEquals(
        Set.of("smooth | mesh::init::smooth | solver.f90"), Code.routinesAt(all, source, "SMOOTH"));
    assertEquals(Set.of("heat | heat | solver.f90"), Code.routinesAt(all, source, "HEAT"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g0"})
  void mgridsBodiesBelongToResid(String debug) throws IOException {
    List<Resolution> all = build("gfortran -cpp -O3 -fopenmp $W/mgrid.f90 " + debug);
    String file = debug.equals("-g") ? Shell.WORKLOADS.resolve("mgrid.f90").toString() : "";
    assertEquals(
        Set.of(List.of("resid", "resid", file)),
        all.stream()
            .filter(resolution -> resolution.symbol().startsWith("resid_._omp_fn."))
            .map(NamingIT::outermost)
            .map(frame -> List.of(frame.routine(), frame.fullName(), frame.routineFile()))
            .collect(Collectors.toSet()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g0"})
  void cKeepsItsUnderscoresAndPrefersPublicAliases(String debug) throws IOException {
    Set<String> names = Code.fullNames(build("gcc -O2 $S/small.c " + debug));
    assertTrue(names.containsAll(Set.of("private_", "work", "main")), names::toString);
    assertFalse(names.contains("__my_work"));
  }

  @Test
  void theCLibrarysRoutinesHaveTheirPublicNames() throws IOException {
    Path libc = Path.of(Code.run(folder, "realpath $(gcc -print-file-name=libc.so.6)").strip());
    Binary binary = Binary.open(libc);
    List<Resolution> all = Code.resolveAll(binary, Code.places(libc, 16));
    Set<String> names = Code.fullNames(all);
    assertTrue(names.containsAll(Set.of("malloc", "free", "_int_malloc")));
    assertFalse(names.contains("__libc_malloc"));
    assertTrue(all.stream().anyMatch(each -> each.producer().startsWith("GNU C")));
  }

  /** A body's own inlined calls show which instance of the template it is. */
  private static void assertInstancesAreNotSwapped(List<Resolution> all) {
    for (Resolution resolution : all) {
      if (resolution.frames().size() > 1 && outermost(resolution).routine().endsWith("::sweep")) {
        assertEquals(
            outermost(resolution).routine().contains("float"),
            resolution.frames().get(0).routine().contains("float"),
            resolution::toString);
      }
    }
  }

  private static Frame outermost(Resolution resolution) {
    return resolution.frames().get(resolution.frames().size() - 1);
  }

  private List<Resolution> build(String command) throws IOException {
    Code.run(folder, command + " -o program");
    return Code.resolveAll(folder.resolve("program"));
  }

  @Test
  void aNameOnWhichSomeDemanglersLoopLosesItsParameters() {
    String looping = "_Z1fIiEN1gIXsr1hIT_EC7__valueEvE1tET_";
    assertEquals(new Routine("f", looping, ""), new SymbolNames(() -> false).of(looping));
  }
}
