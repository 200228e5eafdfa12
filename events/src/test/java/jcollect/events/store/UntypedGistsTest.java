package jcollect.events.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UntypedGistsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | NONE | '' | ''
          vectorised | VECTORISED | '' | ''
          vectorised, 32-byte vectors | VECTORISED | '' | 32-byte vectors
          versioned: for alignment | VERSIONED | '' | for alignment
          unrolled completely | UNROLLED_COMPLETELY | '' | ''
          unrolled 4 times | OTHER | '' | unrolled 4 times
          parallel: OpenMP | OTHER | '' | parallel: OpenMP
          inlined Grid::at | INLINED | Grid::at | ''
          not inlined ns::f | NOT_INLINED | ns::f | ''
          not inlined f: it is too large | NOT_INLINED | f | it is too large
          not vectorised | NOT_VECTORISED | '' | ''
          not vectorised: failed: a reason | NOT_VECTORISED | '' | failed: a reason
          not parallel: it runs sequentially | NOT_PARALLEL | '' | it runs sequentially
          not offloaded | NOT_OFFLOADED | '' | ''
          not interchanged: it has a call | NOT_INTERCHANGED | '' | it has a call
          not unrolled: it is too large | NOT_UNROLLED | '' | it is too large
          """)
  void wordsOfAnOlderProfileGetTheirOutcomeAndReadAsBefore(
      String words, Outcome outcome, String callee, String detail) {
    Gist gist = UntypedGists.parse(words);
    assertEquals(new Gist(outcome, callee, detail), gist);
    assertEquals(words, gist.text());
  }
}
