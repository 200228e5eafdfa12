package jcollect.readers.remarks;

import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Makes sense of gcc's remarks from their order, in text and records alike.
 *
 * <p>The vectoriser visits a nest from the outside in. Of each loop it says "loop vectorized", or
 * "couldn't vectorize loop" and then the reason, at the statement to blame. Any other failure is an
 * abandoned attempt, or concerns straight-line code. Before gcc 9 there is only the reason, at the
 * loop, once for each vector size tried.
 */
final class GccRemarks {
  static final String VERDICT = "couldn't vectorize loop";

  private static final int MAX_HELD = 2000;
  private static final int REMEMBERED_LOOPS = 256;
  private static final List<String> CAUSES =
      List.of("not vectorized", "bad data dependence", "function is not vectorizable");

  private final Findings findings;

  /** A failure and all that followed it, until it is known not to be followed by success. */
  private final List<Draft> held = new ArrayList<>();

  /** The latest loops to be vectorised, by line number. */
  private final @Nullable Draft[] vectorised = new Draft[REMEMBERED_LOOPS];

  private @Nullable Draft awaitingReason;
  private @Nullable Draft lastSuccess;

  /** In records: what ended the first attempt on the present loop. */
  private @Nullable Draft firstCause;

  /** Before gcc 9: a failure that may yet turn out to concern straight-line code. */
  private @Nullable Draft unconfirmed;

  private boolean givesVerdicts;
  private boolean nextLoopHoldsLoops;
  private boolean inStraightLineCode;

  GccRemarks(Findings findings) {
    this.findings = findings;
  }

  Wording wording() {
    return findings.wording("gcc");
  }

  /** A remark whose kind gcc gave. */
  void add(Draft draft, Kind said) {
    if (said == Kind.NOTE) {
      draft.gist = Gist.NONE;
    }
    if (!draft.gist.is(Outcome.VERSIONED)) {
      draft.kind = said;
    }
    Draft verdict = awaitingReason;
    awaitingReason = null;
    if (said == Kind.MISSED && draft.text.startsWith(VERDICT)) {
      givesVerdicts = true;
      awaitingReason = draft;
      fail(draft);
    } else if (said == Kind.MISSED && verdict != null) {
      explain(verdict, draft);
    } else {
      weigh(draft);
    }
  }

  /** A remark from before gcc 9, whose wording alone gives its kind. */
  void addUnlabelled(Draft draft) {
    String text = draft.text;
    if (text.contains("vect_slp_analyze_bb") || text.endsWith("loops in function.")) {
      inStraightLineCode = true;
      unconfirmed = null;
    } else if (text.contains("analyze_loop_nest")) {
      beginLoop();
    } else if (text.startsWith("bad ")) {
      unconfirmed = null;
    } else if (text.contains("basic block") && unconfirmed != null && unconfirmed.isAt(draft)) {
      unconfirmed.gist = Gist.NONE;
    }
    weigh(draft);
  }

  /** One of the steps within an analysis, which records hold and text leaves out. */
  void addWorking(Draft draft, Kind said) {
    draft.kind = said;
    draft.gist = Gist.NONE;
    if (said == Kind.MISSED
        && (firstCause == null || !firstCause.isAt(draft))
        && CAUSES.stream().anyMatch(draft.text::startsWith)) {
      firstCause = draft;
    }
    pass(draft);
  }

  void beginLoop() {
    inStraightLineCode = false;
  }

  /** Counts a remark that is not wanted and bears on no other. */
  void skip() {
    awaitingReason = null;
    findings.skip();
  }

  void flush() {
    awaitingReason = null;
    findings.drain(held);
  }

  private void weigh(Draft draft) {
    if (draft.saysVectorised()) {
      succeed(draft);
    } else if (draft.saysNotVectorised() && !givesVerdicts && !inStraightLineCode) {
      unconfirmed = draft.text.contains("loop") ? null : draft;
      fail(draft);
    } else {
      if (draft.saysNotVectorised() || isAfterVectorising(draft)) {
        draft.gist = Gist.NONE;
      }
      pass(draft);
    }
  }

  /** What is unrolled completely after vectorising is nearly always the epilogue. */
  private boolean isAfterVectorising(Draft draft) {
    Draft loop = vectorised[draft.line % REMEMBERED_LOOPS];
    return loop != null && loop.isAt(draft) && draft.gist.is(Outcome.UNROLLED_COMPLETELY);
  }

  private void fail(Draft draft) {
    if (!held.isEmpty() && !held.get(0).isAt(draft)) {
      findings.drain(held);
    }
    if (nextLoopHoldsLoops) {
      draft.subject = Subject.OUTER_LOOP;
    }
    nextLoopHoldsLoops = false;
    lastSuccess = null;
    hold(draft);
  }

  private void explain(Draft verdict, Draft reason) {
    if (!reason.saysNotVectorised()) {
      reason.gist = wording().notVectorisedBecause(reason.text);
    }
    // The last vectors that gcc tries are too small for most types, whatever stopped the others.
    if (reason.text.contains("no vectype") && firstCause != null && firstCause.isAt(verdict)) {
      reason.gist = wording().notVectorisedBecause(firstCause.text.replace("not vectorized: ", ""));
    }
    firstCause = null;
    boolean outer = reason.subject == Subject.OUTER_LOOP || verdict.subject == Subject.OUTER_LOOP;
    reason.topic = Topic.VECTORISATION;
    reason.subject = outer ? Subject.OUTER_LOOP : Subject.LOOP;
    verdict.subject = reason.subject;
    verdict.gist = Gist.NONE;
    // gcc says this of three or more loops that are nested singly.
    nextLoopHoldsLoops = reason.text.contains("multiple nested loops");
    // An OpenMP loop may be placed in a small routine that its last statement calls.
    boolean astray = SourceNames.isHeader(verdict.file) && SourceNames.isUnit(reason.file);
    if (!astray) {
      reason.moveTo(verdict);
    }
    hold(reason);
  }

  private void succeed(Draft draft) {
    if (!held.isEmpty() && held.get(0).isAt(draft)) {
      held.forEach(GccRemarks::overrule);
    }
    findings.drain(held);
    // Up to gcc 14, only its smaller vectors mark an epilogue.
    Draft last = lastSuccess;
    if (last != null && last.isAt(draft) && vectorBytes(draft) < vectorBytes(last)) {
      draft.subject = Subject.REMAINDER;
    }
    lastSuccess = draft;
    firstCause = null;
    vectorised[draft.line % REMEMBERED_LOOPS] = draft;
    nextLoopHoldsLoops = false;
    inStraightLineCode = false;
    findings.add(draft);
  }

  /** The loops of an array statement share a position, and so do the attempts on one loop. */
  private static void overrule(Draft failure) {
    if (failure.saysNotVectorised() && failure.text.contains("control flow")) {
      failure.subject = Subject.OUTER_LOOP;
    } else if (failure.saysNotVectorised() && failure.subject != Subject.OUTER_LOOP) {
      failure.gist = Gist.NONE;
    }
  }

  private static int vectorBytes(Draft success) {
    int end = success.text.indexOf(" byte vectors");
    return end < 0
        ? Integer.MAX_VALUE
        : Line.number(success.text.substring(success.text.lastIndexOf(' ', end - 1) + 1, end));
  }

  private void pass(Draft draft) {
    if (held.isEmpty() || held.size() == MAX_HELD) {
      findings.drain(held);
      findings.add(draft);
    } else {
      hold(draft);
    }
  }

  private void hold(Draft draft) {
    if (held.size() == MAX_HELD) {
      findings.drain(held);
    }
    held.add(draft);
  }
}
