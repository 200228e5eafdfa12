package jcollect.events.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndingTest {
  private static final long MILLI = 1_000_000;

  /** A hundred ticks, of which each falls in user code by even chance, have a deviation of five. */
  @ParameterizedTest
  @CsvSource({"500,500,350", "50000,50000,48500", "500,0,500", "10,10,0", "0,0,0"})
  void userTimeIsOnlyAsSureAsTheTicksThatSplitIt(long user, long system, double least) {
    Ending ending = new Ending(0, 0, 0, user * MILLI, system * MILLI);
    assertEquals(least, ending.leastUserNanos() / MILLI, 1e-6);
  }

  @Test
  void anUnknownSystemTimeTakesNothingFromTheUserTime() {
    assertEquals(
        500 * MILLI, new Ending(0, 0, 0, 500 * MILLI, Ending.UNKNOWN_TIME).leastUserNanos());
  }
}
