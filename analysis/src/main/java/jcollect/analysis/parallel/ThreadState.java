package jcollect.analysis.parallel;

import java.util.Locale;
import jcollect.events.profile.Amount;

/** What a thread of a team spends its time on. */
enum ThreadState {
  WORK(Amount.WORK),
  BARRIER(Amount.BARRIER),
  LOCK(Amount.LOCK),
  OTHER_SYNC(Amount.OTHER_SYNC),
  REDUCTION(Amount.REDUCTION),
  ATOMIC(Amount.ATOMIC),
  OTHER_OVERHEAD(Amount.OTHER_OVERHEAD),
  IDLE(Amount.IDLE);

  final Amount amount;

  ThreadState(Amount amount) {
    this.amount = amount;
  }

  /** Reductions and atomics may be inline code, so none seen is unknown, and not none done. */
  double measured(double seconds) {
    return seconds == 0 && (this == REDUCTION || this == ATOMIC) ? Double.NaN : seconds;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
