package jcollect.analysis.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.Stream;
import jcollect.analysis.source.Phrase.Role;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;
import org.junit.jupiter.api.Test;

class DigestTest {
  private static Remark remark(Topic topic, Subject subject, Gist gist) {
    Kind kind = gist.outcome().isRefusal() ? Kind.MISSED : Kind.DONE;
    return new Remark("a.c", 4, 1, "f", "gcc", kind, topic, subject, gist, "", "");
  }

  private static Remark ofLoop(Outcome outcome, String detail) {
    return remark(Topic.VECTORISATION, Subject.LOOP, Gist.of(outcome, detail));
  }

  private static Remark ofCall(Outcome outcome, String callee) {
    return remark(Topic.INLINING, Subject.STATEMENT, new Gist(outcome, callee, ""));
  }

  private static Phrase only(Remark... remarks) {
    List<Phrase> phrases = Digest.phrases(List.of(remarks), false);
    assertEquals(1, phrases.size(), phrases::toString);
    return phrases.get(0);
  }

  @Test
  void bothVerdictsMakeOnePhraseThatCountsAsSuccessAndAsRefusal() {
    Phrase both =
        only(ofLoop(Outcome.VECTORISED, "4 wide"), ofLoop(Outcome.NOT_VECTORISED, "it has a call"));
    assertEquals(
        "two versions: one vectorised, 4 wide; one not vectorised: it has a call", both.text());
    assertTrue(both.isSuccess());
    assertTrue(both.gist().agreesWith(Gist.of(Outcome.NOT_VECTORISED)));
  }

  @Test
  void reasonsAreMergedAndTheRestCounted() {
    Phrase refusal =
        only(
            Stream.of("", "a", "b", "a", "c", "d")
                .map(reason -> ofLoop(Outcome.NOT_VECTORISED, reason))
                .toArray(Remark[]::new));
    assertEquals("not vectorised: a, and b, and 2 more", refusal.text());
    assertEquals(Role.NOT_VECTORISED, refusal.role());
  }

  @Test
  void vectorisedRemainderIsAVerdictButNoSuccess() {
    Phrase phrase =
        only(remark(Topic.VECTORISATION, Subject.REMAINDER, Gist.of(Outcome.VECTORISED)));
    assertEquals("remainder vectorised", phrase.text());
    assertTrue(phrase.isVerdict());
    assertFalse(phrase.isSuccess());
  }

  @Test
  void calleesNameDoesNotMakeAVerdict() {
    assertFalse(only(ofCall(Outcome.INLINED, "sum_vectorised")).isVerdict());
  }

  @Test
  void refusalThatWasOverruledAndGeneratedCalleesAreLeftOut() {
    assertEquals(
        "inlined g",
        only(
                ofCall(Outcome.NOT_INLINED, "g"),
                ofCall(Outcome.INLINED, "g"),
                ofCall(Outcome.NOT_INLINED, "GOMP_parallel"))
            .text());
  }
}
