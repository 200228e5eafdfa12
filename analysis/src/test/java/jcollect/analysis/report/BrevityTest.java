package jcollect.analysis.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import jcollect.analysis.render.Numbers;
import org.junit.jupiter.api.Test;

class BrevityTest {
  @Test
  void whatMarchNativeStandsForIsLeftOutAndTheUsersFlagsStay() {
    String spelt =
        " -mmmx"
            + " -mno-sgx -mavx2".repeat(50)
            + " --param=l1-cache-size=32 --param=l2-cache-size=512";
    String rest = " -mtune=znver3 -mprefer-vector-width=128 -g -O3";
    assertEquals(
        "GNU C17 -march=znver3" + rest, Producers.brief("GNU C17 -march=znver3" + spelt + rest));
    assertEquals("GNU C17 -march=k8 -mmmx -O2", Producers.brief("GNU C17 -march=k8 -mmmx -O2"));
  }

  @Test
  void briefTimesHaveNoRowOfZeros() {
    assertEquals(
        List.of("40.0 ns", "1.00 us", "99.9 us", "0.100 ms", "0 s"),
        Stream.of(4e-8, 0.9996e-6, 99.9e-6, 1e-4, 0.0).map(Numbers::seconds).toList());
  }
}
