package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A program that asks whether it has OpenMP or MPI gets the answer that it would get alone. */
class AbsentRuntimesIT extends Workbench {
  @BeforeEach
  void writeTheQuestions() {
    write(
        "ask.c",
        """
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdio.h>
        extern void MPI_Init(void) __attribute__((weak)), mpi_send_(void) __attribute__((weak));
        extern void omp_set_lock(void) __attribute__((weak)), GOMP_parallel(void) __attribute__((weak));
        static void (*volatile in_data)(void) = GOMP_parallel;
        __attribute__((constructor)) static void ask(void) {
          printf("%d%d%d%d ", !!MPI_Init, !!mpi_send_, !!omp_set_lock, !!in_data);
          void *places[] = {RTLD_DEFAULT, RTLD_NEXT, dlopen(NULL, RTLD_NOW)};
          for (int i = 0; i < 3; i++) {
            printf("%d", !!dlsym(places[i], "MPI_Send")), printf("%d", !!dlerror());
            printf("%d", !!dlsym(places[i], "GOMP_barrier")), printf("%d ", !!dlerror());
          }
          printf("%d\\n", !!dlsym(RTLD_NEXT, "own"));
        }
        void own(void) {}
        """);
    write(
        "main.c",
        "#include <dlfcn.h>\nint main(void) { return !dlopen(\"./plugin.so\", RTLD_LAZY); }\n");
    output(
        "gcc -shared -fPIC -Wl,-z,now ask.c -o linked.so; gcc -shared -fPIC -Wl,--hash-style=sysv"
            + " ask.c -o plugin.so");
  }

  private String asAlone(String flags) {
    output("gcc -Wl,--no-as-needed main.c ask.c $PWD/linked.so -ldl " + flags);
    String alone = output("./a.out");
    assertEquals(alone, output("jcollect -openmp -mpi ./a.out"));
    return alone.substring(0, 9);
  }

  @Test
  void inTheProgramALibrarysConstructorAndAPlugin() {
    assertEquals("0000 0101", asAlone(""));
  }

  @Test
  void underASanitizer() {
    assertEquals("0000 0101", asAlone("-fsanitize=address"));
  }

  @Test
  void whatIsThereIsFound() {
    assertEquals("0011 0110", asAlone("-fopenmp"));
  }
}
