package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import jcollect.events.profile.Frame;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.SystemPaths;
import jcollect.events.profile.TypedName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a programmer types finds all of that routine's code, and no other's. The witness needs no
 * symbols: each routine of the fixtures holds a number of its own, which is sought in the bytes.
 */
class TypedNamesIT {
  private static final int FIRST = 7_000_000;

  @TempDir Path folder;

  private final Map<Integer, List<Frame>> framesByNumber = new HashMap<>();
  private final List<Frame> known = new ArrayList<>();
  private final List<RoutineAlias> aliases = new ArrayList<>();

  @BeforeEach
  void theNumbersAreWholeOnlyInX86Code() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs an x86-64 processor");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2 -g",
        "gcc -O2",
        "gcc -O3 -flto -no-pie",
        "gcc -O2 -static",
        "clang -O2 -g",
        "clang -O2",
        "clang -O2 -fno-pie -no-pie -fbasic-block-sections=all -funique-internal-linkage-names",
        "clang -O2 -g -fbasic-block-sections=all -funique-internal-linkage-names -fuse-ld=lld"
      })
  void c(String compiler) throws IOException {
    build(compiler + " -fopenmp $S/renamed.c");
    assertFinds(1, "cloned");
    assertFinds(5, "specialised", "Specialised", "specialised()");
    assertFinds(7, "real");
    assertFinds(11, "relabelled");
    assertFinds(13, "parallel");
    if (!compiler.contains("-flto")) { // It drops the one, and makes the other local.
      assertFinds(3, "vectorised");
      assertFinds(7, "nickname");
      assertShown(7, "real");
    }
    assertFinds(9, "chosen", "indirect");
    if (compiler.contains(" -g")) {
      assertFinds(11, "labelled");
    }
    assertShown(1, "cloned");
    assertShown(13, "parallel");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g++ -O2 -g",
        "g++ -O2",
        "clang++ -O2 -g",
        "clang++ -O1 -funique-internal-linkage-names -flto=thin -fuse-ld=lld"
      })
  void cpp(String compiler) throws IOException {
    build(compiler + " $S/renamed.cpp");
    assertFinds(1, "Mesh::Mesh", "Mesh", "Mesh(int)", "_ZN4MeshC1Ei");
    assertFinds(3, "~Mesh", "Mesh::~Mesh()");
    assertFinds(5, "Mesh::relax", "void Mesh::relax(int n)", "mesh.relax");
    assertFinds(7, "Mesh::operator()", "Mesh::operator ()(int) const");
    assertFinds(9, "Mesh::operator[]", "Mesh::operator [] (int)");
    assertFinds(11, "operator bool", "Mesh::operator bool() const");
    assertFinds(13, "operator<", "Mesh::operator <(int)");
    assertFinds(15, "tagged", "::tagged", "std::string tagged(int)");
    assertFinds(17, "versioned", "ns::versioned", "ns::v2::versioned");
    assertFinds(19, "hidden", "ns::hidden", "ns::(anonymous namespace)::hidden");
    assertFinds(21, "tile<unsigned long, 7000021>", "tile<size_t,7000021u>", "tile<unsigned long>");
    assertFinds(23, "tile<short>", "tile<short int, 7000023>");
    assertEquals(Set.of(21, 23), found("tile"));
    assertFinds(
        25,
        "overloaded(const std::vector<double>&, unsigned long)",
        "overloaded(const vector &a, size_t n)");
    assertFinds(27, "overloaded(const char *, long)", "overloaded(char const*,long int)");
    assertEquals(Set.of(25, 27), found("overloaded"));
    assertEquals(Set.of(), found("overloaded(int)"));
    assertFinds(29, "host::lambda", "lambda");
    assertFinds(31, "plain");
    assertEquals(Set.of(), found("Left::relax"));
    assertShown(5, "Mesh::relax");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2 -g", "-O2 -fsecond-underscore", "-O2 -g -flto"})
  void fortran(String options) throws IOException {
    build("gfortran -fno-inline $S/renamed.f90 " + options);
    assertFinds(1, "relax", "RELAX", "Solver::Relax", "solver%relax", "__solver_MOD_relax");
    assertFinds(3, "Solver_Exported");
    assertFinds(5, "deferred", "solver::deferred");
    assertFinds(7, "helper", "details::helper", "solver::helper", "solver:details:helper");
    assertFinds(9, "Outer_One", "outer_one_");
    assertFinds(11, "inner");
    assertFinds(13, "setup", "ADVANCE");
    assertFinds(15, "MAIN__");
    assertShown(9, "outer_one");
    assertShown(13, "setup");
    if (options.contains("-g")) {
      assertFinds(3, "exported", "solver::exported");
      assertFinds(11, "outer_one::inner");
      assertFinds(15, "Heat");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2 -g",
        "gcc -O2",
        "gcc -O1 -g -ffunction-sections -fuse-ld=gold -Wl,--icf=all",
        "clang -O2 -g -ffunction-sections -fuse-ld=lld -Wl,--icf=all",
        "clang++ -xc++ -O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all"
      })
  void foldedRoutinesAreShownTogetherAndFoundByEitherName(String compiler) throws IOException {
    build(compiler + " $S/folded.c");
    assertShown(1, "local_a | local_b");
    assertFinds(1, "local_a", "local_b", "LOCAL_B");
    assertShown(3, "global_a | global_b");
    assertFinds(3, "global_a", "global_b");
    if (!compiler.equals(
        "gcc -O2")) { // There, nothing is left of the one, or tells the other's jump.
      assertShown(5, "cloned_a | cloned_b");
      assertShown(7, "alone");
    }
  }

  @Test
  void aLongListOfSharersIsCountedAndAllAreFound() throws IOException {
    Code.run(
        folder,
        "for i in $(seq 100 399); do echo \"int f$i(int n) { return n * 7000001; }\"; done >"
            + " many.c");
    build(
        "clang -O2 -shared -ffunction-sections -fuse-ld=lld -Wl,--icf=all -Bsymbolic"
            + " -fvisibility=protected many.c");
    assertShown(1, "f100 | f101 | f102 | 297 more");
    assertFinds(1, "f100", "f150", "f399");
  }

  @Test
  void whatIsInlinedInFoldedCodeMayBeAnothersToo() throws IOException {
    Code.run(
        folder,
        """
        cat > two.c <<'END'
        volatile int v;
        static int first(int n) { v = 7000001; return v; }
        static int second(int n) { v = 7000001; return v; }
        __attribute__((noinline)) int a(int n) { return first(n) / n; }
        __attribute__((noinline)) int b(int n) { return second(n) / n; }
        int main(int n, char **w) { return a(n) + b(n + 1); }
        END
        """);
    build("clang -O2 -g -ffunction-sections -fuse-ld=lld -Wl,--icf=all two.c");
    assertShown(1, "first | ?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g0"})
  void outlinedInstructionsBelongToAllTheirCallers(String debug) throws IOException {
    Code.run(
        folder,
        """
        cat > outlined.c <<'END'
        #define COMMON p[0] = 7000001; p[1] = 11; p[2] = 12; p[3] = 13; p[4] = 14; p[5] = 15;
        void a(volatile int *p) { p[9] = 1; COMMON }
        void b(volatile int *p) { p[8] = 2; COMMON }
        END
        """);
    build("clang -Oz -mllvm -enable-machine-outliner -shared -fPIC outlined.c " + debug);
    assertTrue(Code.run(folder, "nm program").contains("OUTLINED_FUNCTION_"));
    assertShown(1, "a | b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g0"})
  void assemblyWithoutSizesReachesToTheNextRoutine(String debug) throws IOException {
    build("gcc -shared $S/unsized.s " + debug);
    assertShown(1, "typed");
    assertShown(3, "untyped");
    assertShown(5, "private");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-s", "-Wl,-x"})
  void strippedCodeIsNotTakenForAssemblyBeforeIt(String strip) throws IOException {
    Code.run(folder, "echo 'static int f(int n) { return n * 7000007; } void *p = f;' > after.c");
    build("gcc -O2 -shared -fPIC $S/unsized.s after.c " + strip);
    assertShown(7, "");
  }

  @Test
  void aStrippedLibrarysVersionsHaveTheNameThatChoosesThem() throws IOException {
    build("gcc -O2 -shared -fPIC -fopenmp -s $S/renamed.c");
    assertShown(1, "cloned");
    assertShown(9, "indirect");
    assertShown(5, "");
  }

  @Test
  void versionedSymbolsAreOneRoutine() throws IOException {
    Code.run(
        folder,
        """
        echo 'int solve_old(int n) { return n * 7000001; } __asm__(".symver solve_old, solve@V1");' > v.c
        echo 'V1 { solve; };' > v.map
        """);
    build("gcc -O2 -shared -fPIC v.c -Wl,--version-script=v.map");
    assertFinds(1, "solve", "solve_old");
    assertFalse(framesByNumber.get(1).get(0).routine().contains("|"));
  }

  private void assertFinds(int number, String... names) {
    for (String name : names) {
      assertEquals(Set.of(number), found(name), () -> name + ": " + framesByNumber.get(number));
    }
  }

  /** The numbers of the routines that a name finds; negative where it finds only some code. */
  private Set<Integer> found(String name) {
    Predicate<Frame> meant = new TypedName(name, aliases).among(known).orElse(frame -> false);
    Set<Integer> found = new TreeSet<>();
    framesByNumber.forEach(
        (number, frames) -> {
          if (frames.stream().anyMatch(meant)) {
            found.add(frames.stream().allMatch(meant) ? number : -number);
          }
        });
    return found;
  }

  private void assertShown(int number, String routine) {
    assertEquals(
        List.of(routine),
        framesByNumber.get(number).stream().map(Frame::routine).distinct().toList());
  }

  private void build(String command) throws IOException {
    Code.run(folder, command + " -o program");
    Path file = folder.resolve("program");
    Binary binary = Binary.open(file);
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    for (Code.Place place : Code.places(file, 1)) {
      int number = bytes.getInt((int) place.fileOffset()) - FIRST;
      boolean marked = number > 0 && number < 100;
      if (marked || place.address() % 16 == 0) {
        List<Frame> frames = binary.resolve(place.fileOffset()).frames();
        known.addAll(frames);
        if (marked) {
          framesByNumber
              .computeIfAbsent(number, key -> new ArrayList<>())
              .add(
                  frames.isEmpty()
                      ? Frame.named("", "")
                      : frames.get(SystemPaths.usersFrame(frames)));
        }
      }
    }
    aliases.addAll(binary.takeNewAliases());
    assertEquals(List.of(), binary.warnings());
  }
}
