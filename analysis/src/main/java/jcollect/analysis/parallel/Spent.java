package jcollect.analysis.parallel;

import java.util.Locale;
import jcollect.events.profile.Amount;

/** What a thread of a team spends its time on. The order is that of a member's amounts. */
enum Spent {
  WORK(0),
  BARRIER(1),
  LOCK(2),
  OTHER_SYNC(3),
  REDUCTION(4),
  ATOMIC(5),
  OTHER_OVERHEAD(6),
  IDLE(7);

  static final int COUNT = 8;

  final int index;
  final Amount amount;

  Spent(int index) {
    this.index = index;
    amount = Amount.valueOf(name());
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
