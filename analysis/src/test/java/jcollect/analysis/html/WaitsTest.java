package jcollect.analysis.html;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import org.junit.jupiter.api.Test;

class WaitsTest {
  private static final int WAIT = 1;

  private static Span work(int thread, long start, long end) {
    return new Span(0, thread, start, end);
  }

  @Test
  void theThreadThatFinishesFirstWaitsForTheLast() {
    assertEquals(
        List.of(new Span(WAIT, 0, 10, 30), new Span(WAIT, 1, 55, 70)),
        Waits.inRegion(
            List.of(work(0, 0, 10), work(1, 1, 30), work(0, 50, 70), work(1, 51, 55)), WAIT));
  }

  @Test
  void aWaitForALockIsCutOutOfItsOwnThreadsWork() {
    List<SpanSite> sites =
        List.of(
            SpanSite.named(SpanSite.Kind.PARALLEL, "r"),
            SpanSite.named(SpanSite.Kind.WAITING, "r"));
    Span first = new Span(WAIT, 0, 10, 20);
    Span second = new Span(WAIT, 0, 30, 35);
    assertEquals(
        List.of(work(0, 0, 10), work(1, 1, 50), first, work(0, 20, 30), second, work(0, 35, 40)),
        Waits.cutOut(List.of(work(0, 0, 40), work(1, 1, 50), first, second), sites));
  }

  @Test
  void itWaitsForATeammateThatHasNotBegun() {
    assertEquals(
        List.of(new Span(WAIT, 0, 10, 30), new Span(WAIT, 1, 55, 70)),
        Waits.inRegion(
            List.of(work(0, 0, 10), work(1, 20, 30), work(1, 50, 55), work(0, 60, 70)), WAIT));
  }

  @Test
  void aThreadAloneInItsTeamWaitsForNoLaterOne() {
    assertEquals(
        List.of(new Span(WAIT, 1, 60, 70)),
        Waits.inRegion(List.of(work(0, 0, 10), work(1, 50, 60), work(0, 55, 70)), WAIT));
  }
}
