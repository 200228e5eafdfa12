package jcollect.readers.imports.ranks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanCover;
import jcollect.events.store.ProfileReader;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class TimelineLimitTest {
  @Test
  void spansBeyondARanksShareOfTheTimelineAreCounted() {
    Profile own = ProfileReader.read(Shell.ROOT + "/test-data/fuzz/traced.out", none -> {});
    RankMerger merger =
        new RankMerger(
            new RankClocks(List.of(new RankFile("0.out", new JobRank(0, 1, ""), "", 0))), 400_000);
    merger.add("0.out", 0, own, none -> {});
    Profile merged = merger.profile(List.of());
    assertEquals(1, merged.spans().timeline().size());
    assertEquals(
        own.spans().timeline().size() - 1,
        merged.spans().covers().stream().mapToLong(SpanCover::unlisted).sum());
  }
}
