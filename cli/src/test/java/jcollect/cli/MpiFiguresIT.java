package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Bytes and shares that are worked out on paper, each in one rank that talks to itself. */
class MpiFiguresIT extends Workbench {
  private void record(String library, String body) {
    write(
        "a.c",
        "#include <mpi.h>\n#include <pthread.h>\n#include <unistd.h>\n#define ALL MPI_COMM_WORLD\n"
            + body);
    output(
        "mpicc."
            + library
            + " -g -pthread a.c; OMPI_MCA_ess_singleton_isolated=1 timeout 120 jcollect -mpi"
            + " ./a.out");
  }

  private String bytesByCall() {
    Map<String, String> bytes = new TreeMap<>();
    table("mpi").stream()
        .filter(row -> !row.get("bytes").isEmpty())
        .forEach(row -> bytes.put(row.get("call").substring(4), row.get("bytes")));
    return bytes.toString();
  }

  @Test
  void largeCountsAndPersistentCollectivesHaveTheirBytes() {
    record(
        "mpich",
        """
        int main(void) {
          int in[9] = {0}, out[9];
          MPI_Request request;
          MPI_Init(0, 0);
          MPI_Irecv_c(out, 9, MPI_INT, 0, 0, ALL, &request);
          MPI_Send_c(in, 3, MPI_INT, 0, 0, ALL);
          MPI_Wait(&request, MPI_STATUS_IGNORE);
          MPI_Bcast_c(in, 5000000000, MPI_CHAR, 0, ALL); /* Alone, it touches none. */
          MPI_Alltoallv_c(in, (MPI_Count[]){7}, (MPI_Aint[]){0}, MPI_INT, out, (MPI_Count[]){7}, (MPI_Aint[]){0}, MPI_INT, ALL);
          MPI_Allreduce_init_c(in, out, 5, MPI_INT, MPI_SUM, ALL, MPI_INFO_NULL, &request);
          for (int i = 0; i < 2; i++) MPI_Start(&request), MPI_Wait(&request, MPI_STATUS_IGNORE);
          MPI_Request_free(&request);
          return MPI_Finalize();
        }
        """);
    assertEquals("{Alltoallv=28, Bcast=5000000000, Irecv=12, Send=12, Start=40}", bytesByCall());
  }

  @Test
  void largeCountsFromFortranCountOnce() {
    write(
        "a.f90",
        """
        use mpi_f08
        integer :: a(9) = 0, b(9)
        call MPI_Init()
        call MPI_Allreduce(a, b, 6_MPI_COUNT_KIND, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
        call MPI_Finalize()
        end
        """);
    output("mpif90.mpich -g a.f90; nm a.out | grep _large_; jcollect -mpi ./a.out");
    assertEquals(
        List.of("1", "24"), fields(row(table("mpi"), "call", "MPI_Allreduce"), "calls", "bytes"));
  }

  @Test
  void anyNumberOfReceivesMayBeUnderWay() {
    record(
        "mpich",
        """
        enum { COUNT = 100000 };
        int got[COUNT];
        MPI_Request requests[COUNT];
        int main(void) {
          MPI_Init(0, 0);
          for (int i = 0; i < COUNT; i++) MPI_Irecv(got + i, 1, MPI_INT, 0, 0, ALL, requests + i);
          for (int i = 0; i < COUNT; i++) MPI_Send(&i, 1, MPI_INT, 0, 0, ALL);
          MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
          return MPI_Finalize();
        }
        """);
    assertEquals("{Irecv=400000, Send=400000}", bytesByCall());
    assertLacks(output("jprof mpi"), "Bytes leave out");
  }

  /** Three threads wait together, and then the rank spends at least 0.2 s outside. */
  @Test
  void threadsThatAreInMpiTogetherCountOnceForTheirRank() {
    record(
        "openmpi",
        """
        static void *receive(void *unused) { return MPI_Recv(0, 0, MPI_INT, 0, 0, ALL, MPI_STATUS_IGNORE), unused; }
        int main(void) {
          pthread_t threads[3];
          MPI_Init_thread(0, 0, MPI_THREAD_MULTIPLE, &(int){0});
          for (int i = 0; i < 3; i++) pthread_create(threads + i, 0, receive, 0);
          usleep(300000);
          for (int i = 0; i < 3; i++) MPI_Send(0, 0, MPI_INT, 0, 0, ALL);
          for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
          usleep(200000);
          return MPI_Finalize();
        }
        """);
    Map<String, String> rank = table("mpi -by rank").get(0);
    assertTrue(number(rank, "outside") >= 0.2, rank::toString);
    assertTrue(number(rank, "share") < 1, rank::toString);
    assertTrue(number(rank, "time") > 0.99 * number(rank, "max"), rank::toString);
  }

  @Test
  void integersOfEightBytesAreNotMisread() {
    write("stub.f90", "subroutine mpi_init(e)\ninteger e\ne = 0\nend\n");
    write("main.f90", "integer e\ncall mpi_init(e)\nend\n");
    output(
        "gfortran -fdefault-integer-8 -shared -fPIC stub.f90 -o libmpi_ilp64.so; gfortran"
            + " -fdefault-integer-8 main.f90 $PWD/libmpi_ilp64.so");
    assertContains(run("jcollect -mpi ./a.out").expect(0).err(), "integers of 8 bytes");
  }
}
