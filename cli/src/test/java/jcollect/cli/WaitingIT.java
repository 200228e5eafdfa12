package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Consumer;
import jcollect.events.profile.Amount;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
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
  private String said(String view, Consumer<ProfileWriter> totals) throws IOException {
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
      totals.accept(to);
      to.finish(real.ending().orElseThrow());
    }
    return output("jprof " + view).replaceAll("\\s+", " ");
  }

  private static SpanTotal total(
      SpanSite.Kind kind, int context, int index, long count, long millis) {
    return SpanTotal.of(SpanSite.named(kind, "solve").at(0, index), context)
        .with(Amount.COUNT, count)
        .with(Amount.SUM, millis * MS);
  }

  private String ofRanks(Consumer<ProfileWriter> calls) throws IOException {
    return said(
        "mpi",
        to -> {
          for (int rank = 0; rank < RANKS; rank++) {
            to.add(
                total(SpanSite.Kind.RANK, rank, rank, 0, 1000)
                    .with(Amount.JOB_SIZE, RANKS)
                    .with(Amount.STAGE, 1));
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
            SpanTotal.ofSpan(
                SpanSite.named(SpanSite.Kind.CALL, name).at(line - 1, 0),
                rank,
                0,
                millis[rank] * MS));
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
  void ranksThatWaitForOneAnotherAlikeHaveNoLateRank() throws IOException {
    assertContains(
        ofRanks(
            to -> {
              call(to, "MPI_Sendrecv", 2, 400, 400, 400, 400);
              for (int rank = 0; rank < RANKS; rank++) {
                to.add(total(SpanSite.Kind.PEER, rank, rank ^ 1, 1, 400).with(Amount.BYTES, 8));
              }
            }),
        "No rank stands out");
  }

  /** A second in one region of two threads, each of which works for 10 ms. */
  private String ofRegion(long instances, long idleMillis, long clockReadings) throws IOException {
    return said(
        "openmp",
        to -> {
          to.add(total(SpanSite.Kind.RUNTIME, 0, 0, 0, 1000).with(Amount.CLOCK_COST, 25));
          to.add(total(SpanSite.Kind.TEAM, 0, 2, instances, 1000));
          for (int thread = 0; thread < 2; thread++) {
            long idle = thread * idleMillis * MS;
            to.add(
                total(SpanSite.Kind.MEMBER, 0, thread, instances, 0)
                    .with(Amount.WORK, 10 * MS)
                    .with(Amount.IDLE, idle)
                    .with(Amount.BUSY, 10 * MS)
                    .with(Amount.TIMED_CHANGES, clockReadings));
          }
        });
  }

  @Test
  void regionsAreNotCalledTooSmallWhenTheirThreadsHadNoCore() throws IOException {
    String starved = ofRegion(400, 800, 800);
    assertContains(starved, "Threads lack cores", "takes 2.00 ms to start");
    assertLacks(starved, "following it took");
    assertContains(
        ofRegion(1_000_000, 400, 2_000_000),
        "Regions too small",
        "following it took about 150 ms (7.5%");
  }
}
