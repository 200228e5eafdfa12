package jcollect.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Ending;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.store.ProfileWriter;

/**
 * Writes a made-up job of four ranks on two hosts, of which the second's clock is an hour and 7 ms
 * behind. Rank r starts r times 30 ms after rank 0. All leave each MPI_Allreduce at once, 2 ms
 * after the last has entered. Each host's ranks also have a barrier of their own, at another time.
 *
 * @param knowsZero false for the profiles of a release that kept only the start of the recording
 */
record SkewedRanks(boolean hasCollectives, boolean knowsZero) {
  static final int RANKS = 4;
  static final int ROUNDS = 3;
  private static final long MS = 1_000_000;
  private static final long EPOCH = 1_700_000_000_000L * MS;
  private static final long SKEW = -3_600_007 * MS;

  /** In ms from the start of rank 0. */
  static long endOfRound(int round) {
    return 300 + 100L * round;
  }

  void write(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (int rank = 0; rank < RANKS; rank++) {
      try (OutputStream out = Files.newOutputStream(folder.resolve("rank-" + rank + ".jprof"))) {
        write(out, rank);
      }
    }
  }

  private void write(OutputStream out, int rank) {
    int host = rank / 2;
    long zero = EPOCH + 30 * MS * rank + host * SKEW;
    long opened = zero / MS - 86L * rank;
    ProfileWriter writer = LargeProfile.begin(out, "node" + host, opened);
    writer.add(new JobRank(rank, RANKS, "job", knowsZero ? zero : JobRank.UNKNOWN_ZERO));
    writer.add(
        new Context(writer.add(new ProcessImage(rank + 1, "/made/up/ranks", true)), 0, rank + 1));
    if (hasCollectives) {
      calls(writer, rank, "MPI_Init", false, 100, 150);
      long[] rounds = new long[2 * ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        rounds[2 * round] = endOfRound(round) - (rank == round ? 2 : 40);
        rounds[2 * round + 1] = endOfRound(round);
      }
      calls(writer, rank, "MPI_Allreduce", true, rounds);
      calls(writer, rank, "MPI_Barrier", false, 600 + 50L * host, 601 + 50L * host);
      calls(writer, rank, "MPI_Finalize", false, 700, 720);
    } else {
      writer.add(new Span(writer.add(SpanSite.named(SpanSite.Kind.REGION, "all")), 0, 0, MS));
    }
    writer.finish(new Ending(0, 0, (730 - 30L * rank) * MS, 0, 0));
  }

  /** Takes each one's start and end, in ms from the start of rank 0. */
  private static void calls(
      ProfileWriter writer, int rank, String name, boolean ofAll, long... times) {
    int site = writer.add(SpanSite.named(SpanSite.Kind.MPI, name));
    long sum = 0;
    for (int i = 0; i < times.length; i += 2) {
      writer.add(new Span(site, 0, (times[i] - 30L * rank) * MS, (times[i + 1] - 30L * rank) * MS));
      sum += (times[i + 1] - times[i]) * MS;
    }
    writer.update(
        SpanTotal.of(SpanSite.named(SpanSite.Kind.CALL, name), 0)
            .with(Amount.COUNT, times.length / 2)
            .with(Amount.SUM, sum)
            .with(Amount.CALLS_OF_ALL_RANKS, ofAll ? times.length / 2 : 0));
  }
}
