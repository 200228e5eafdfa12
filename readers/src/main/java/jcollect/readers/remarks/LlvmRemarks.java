package jcollect.readers.remarks;

import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Topic;

/**
 * Makes sense of LLVM's remarks from their order, in text and records alike. Its vectoriser gives
 * its reasons, each at the statement to blame, and then "loop not vectorized" at the loop.
 */
final class LlvmRemarks {
  private static final int MAX_REASONS = 100;

  private final Findings findings;
  private final List<Draft> reasons = new ArrayList<>();

  LlvmRemarks(Findings findings) {
    this.findings = findings;
  }

  Wording wording() {
    return findings.wording("llvm");
  }

  /** Whether a pass's remarks bear on one another, so that none may be skipped. */
  static boolean isVectoriser(String pass) {
    return pass.equals("loop-vectorize") || pass.isEmpty();
  }

  void add(Draft draft, Kind said, String pass) {
    if (!draft.gist.is(Outcome.VERSIONED)) {
      draft.kind = said;
    }
    if (draft.topic == Topic.OTHER) {
      draft.topic = topicOf(pass);
    }
    if (said == Kind.NOTE && draft.saysNotVectorised() && reasons.size() < MAX_REASONS) {
      reasons.add(draft);
      return;
    }
    if (!reasons.isEmpty() && draft.saysNotVectorised() && draft.gist.detail().isEmpty()) {
      draft.gist = reasons.get(0).gist;
      for (Draft reason : reasons) {
        reason.moveTo(draft);
        // A call is reported twice, the second time as just an instruction.
        if (reason.text.endsWith(": instruction cannot be vectorized") && reasons.size() > 1) {
          reason.gist = reason.gist.equals(draft.gist) ? reason.gist : Gist.NONE;
        }
      }
      findings.drain(reasons);
    }
    flush();
    findings.add(draft);
  }

  /** Counts a remark that is not wanted and bears on no other. */
  void skip() {
    flush();
    findings.skip();
  }

  /** Reasons that no verdict followed are all that is said of their loops. */
  void flush() {
    for (int i = 0; i < reasons.size(); i++) {
      reasons.get(i).kind = Kind.MISSED;
    }
    findings.drain(reasons);
  }

  private static Topic topicOf(String pass) {
    return switch (pass) {
      case "loop-vectorize", "slp-vectorizer" -> Topic.VECTORISATION;
      case "inline", "always-inline" -> Topic.INLINING;
      case "loop-unroll", "loop-unroll-and-jam" -> Topic.UNROLLING;
      case "loop-interchange" -> Topic.INTERCHANGE;
      case "loop-data-prefetch" -> Topic.PREFETCH;
      case "openmp-opt" -> Topic.PARALLELISATION;
      default -> Topic.OTHER;
    };
  }
}
