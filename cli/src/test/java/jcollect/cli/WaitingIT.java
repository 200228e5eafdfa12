package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import jcollect.events.profile.Account;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanSite;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import org.junit.jupiter.api.Test;

/**
 * The closing sentences on OpenMP and MPI, from accounts that are made up, and so need no clock.
 */
class WaitingIT extends Workbench {
  private static final long MS = 1_000_000;
  private static final int RANKS = 4;

  /** Each rank has one thread, whose context is its rank. Location n is line n + 1. */
  private String said(String view, Consumer<ProfileWriter> accounts) throws IOException {
    output("test -e real.out || jcollect -o real.out true");
    Profile real = ProfileReader.read(folder.resolve("real.out").toString(), samples -> {});
    try (OutputStream out = Files.newOutputStream(folder.resolve("jprof.out"))) {
      ProfileWriter to = new ProfileWriter(out, real.run(), real.measures(), real.metrics());
      to.add(new CodeModule("/solver", ""));
      for (int i = 0; i < RANKS; i++) {
        to.add(new Context(to.add(new ProcessImage(100 + i, "/solver", true, i)), 0, 100 + i));
        Frame frame = new Frame("solve", "solve", "solver.c", "solver.c", i + 1, 0);
        to.add(new Location(0, i, "solve", List.of(frame)));
      }
      accounts.accept(to);
      to.finish(real.ending().orElseThrow());
    }
    return output("jprof " + view).replaceAll("\\s+", " ");
  }

  private String ofRanks(Consumer<ProfileWriter> calls) throws IOException {
    return said(
        "mpi",
        to -> {
          for (int rank = 0; rank < RANKS; rank++) {
            to.add(
                new Account(
                    Account.Kind.RANK, rank, -1, -1, "", rank, RANKS, List.of(1000 * MS, 1L)));
          }
          call(to, "MPI_Comm_rank", 1, 0, 0, 0, 0);
          calls.accept(to);
        });
  }

  /** Takes each rank's milliseconds, or -1 for one that made no such call. */
  private static void call(ProfileWriter to, String name, int line, long... millis) {
    for (int rank = 0; rank < RANKS; rank++) {
      if (millis[rank] >= 0) {
        to.add(
            new Account(
                Account.Kind.CALL, rank, -1, line - 1, name, 0, 1, List.of(millis[rank] * MS)));
      }
    }
  }

  @Test
  void ofThoseThatDoNotWaitInAReductionTheBusiestIsLate() throws IOException {
    assertContains(
        ofRanks(
            to -> {
              call(to, "MPI_Reduce", 2, 500, 1, 2, 1);
              call(to, "MPI_Barrier", 3, 3, 100, 2, 100);
            }),
        "wait most for rank 2",
        "most of it in MPI_Reduce",
        "Ranks spend 17.7% of their time in MPI");
  }

  @Test
  void ranksThatMeetFromDifferentLinesWaitForOneAnother() throws IOException {
    assertContains(
        ofRanks(
            to -> {
              call(to, "MPI_Bcast", 2, 1, -1, -1, -1);
              call(to, "MPI_Bcast", 3, -1, 401, 401, 401);
            }),
        "wait most for rank 0: about 1.20 s");
  }

  @Test
  void ranksThatEndEarlyWaitInFinalize() throws IOException {
    assertContains(
        ofRanks(to -> call(to, "MPI_Finalize", 2, 2050, 2050, 2050, 50)),
        "wait most for rank 3: about 6.00 s between them (60.0%");
  }

  @Test
  void ranksThatWaitForOneAnotherAlikeHaveNoLaggard() throws IOException {
    assertContains(
        ofRanks(
            to -> {
              call(to, "MPI_Sendrecv", 2, 400, 400, 400, 400);
              for (int rank = 0; rank < RANKS; rank++) {
                to.add(
                    new Account(
                        Account.Kind.PEER, rank, -1, -1, "", rank ^ 1, 1, List.of(8L, 400 * MS)));
              }
            }),
        "No rank stands out");
  }

  /** A second in one region of two threads, each of which works for 10 ms. */
  private String ofRegion(long instances, long idleMillis, long clockReadings) throws IOException {
    return said(
        "openmp",
        to -> {
          int site = to.add(SpanSite.named(SpanSite.Kind.PARALLEL, "solve"));
          to.add(
              new Account(Account.Kind.RUNTIME, 0, -1, -1, "made", 0, 0, List.of(1000 * MS, 25L)));
          to.add(new Account(Account.Kind.TEAM, 0, site, 0, "", 2, instances, List.of(1000 * MS)));
          for (int thread = 0; thread < 2; thread++) {
            long idle = thread * idleMillis * MS;
            List<Long> amounts =
                LongStream.of(10 * MS, 0, 0, 0, 0, 0, 0, idle, 10 * MS, clockReadings)
                    .boxed()
                    .toList();
            to.add(new Account(Account.Kind.MEMBER, 0, site, 0, "", thread, instances, amounts));
          }
        });
  }

  @Test
  void regionsAreNotCalledTooSmallWhenTheirThreadsHadNoCore() throws IOException {
    String starved = ofRegion(400, 800, 800);
    assertContains(starved, "Threads lack cores", "takes 2.00 ms to start");
    assertLacks(starved, "timing the calls");
    assertContains(
        ofRegion(1_000_000, 400, 2_000_000),
        "Regions too small",
        "timing the calls took at least 100 ms (5.0%");
  }
}
