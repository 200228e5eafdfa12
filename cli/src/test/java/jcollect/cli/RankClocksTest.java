package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankClocksTest {
  @TempDir Path folder;

  private InProcess trace(SkewedRanks job) throws IOException {
    job.write(folder.resolve("job"));
    Path file = folder.resolve("trace.json");
    InProcess result =
        InProcess.jprof(List.of("export", folder + "/job", "-to", "trace", "-o", file.toString()));
    assertEquals(0, result.status(), result.err());
    return new InProcess(0, Files.readString(file), result.err());
  }

  /** By process, the start and the end of each span of a name in a trace, in microseconds. */
  static Map<Integer, List<long[]>> spans(String trace, String name) {
    Map<Integer, List<long[]>> spans = new TreeMap<>();
    for (JsonElement each :
        JsonParser.parseString(trace).getAsJsonObject().getAsJsonArray("traceEvents")) {
      JsonObject event = each.getAsJsonObject();
      if (event.has("dur") && event.get("name").getAsString().equals(name)) {
        long start = event.get("ts").getAsLong();
        spans
            .computeIfAbsent(event.get("pid").getAsInt(), pid -> new ArrayList<>())
            .add(new long[] {start, start + event.get("dur").getAsLong()});
      }
    }
    return spans;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ranksOnHostsWhoseClocksDifferLeaveACollectiveTogether(boolean knowsZero) throws IOException {
    InProcess result = trace(new SkewedRanks(true, knowsZero));
    Map<Integer, List<long[]>> calls = spans(result.out(), "MPI_Allreduce");
    assertEquals(SkewedRanks.RANKS, calls.size());
    for (List<long[]> own : calls.values()) {
      assertEquals(
          IntStream.range(0, SkewedRanks.ROUNDS)
              .mapToObj(i -> 1000 * SkewedRanks.endOfRound(i))
              .toList(),
          own.stream().map(call -> call[1]).toList());
    }
    // Rank 0 comes last to one round and rank 2 to another. Rank 3 never does, so the 20 ms of
    // MPI_Finalize are all that bounds it on one side.
    assertContains(
        result.err().replaceAll("\\s+", " "),
        knowsZero ? "ranks 2-3 are from another clock" : "ranks 1-3 are from another clock",
        knowsZero ? "off by up to 2 ms" : "off by up to 20 ms");
    assertContains(result.out(), "aligned by MPI", "rank 3: ranks 4");
  }

  @Test
  void withoutCollectivesTheDoubtHasNoBound() throws IOException {
    assertContains(
        trace(new SkewedRanks(false, true)).err().replaceAll("\\s+", " "),
        "off by any amount",
        "jcollect -mpi");
  }
}
