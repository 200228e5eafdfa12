package jcollect.analysis.match;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PairingTest {
  private static int[] pair(List<Set<Integer>> known, List<Set<Integer>> fresh) {
    Pairing<Set<Integer>> pairing = new Pairing<>(new ArrayList<>(known), fresh);
    pairing.byLikeness(traits -> traits);
    return pairing.finish();
  }

  @Test
  void thousandsOfRenamedFilesArePairedByTheirRoutines() {
    assertArrayEquals(
        IntStream.range(0, 5000).map(i -> 4999 - i).toArray(),
        pair(
            IntStream.range(0, 5000).mapToObj(i -> Set.of(i, i + 1)).toList(),
            IntStream.range(0, 5000).mapToObj(i -> Set.of(4999 - i, 5000 - i, -1)).toList()));
  }

  @Test
  void aTieOrAChoiceThatIsNotReturnedPairsNothing() {
    assertArrayEquals(new int[] {2}, pair(List.of(Set.of(1), Set.of(2)), List.of(Set.of(1, 2))));
    assertArrayEquals(
        new int[] {1, 0}, pair(List.of(Set.of(1, 2)), List.of(Set.of(1), Set.of(1, 2))));
  }
}
