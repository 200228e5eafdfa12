package jcollect.analysis.query;

import java.util.Optional;
import jcollect.analysis.stats.Interval;

/** A metric's value in one row. "We cannot tell" is a result, with a reason. */
public sealed interface Estimate {
  /** A value, with an interval unless it has no sampling error or none can be given. */
  record Known(double value, Optional<Interval> interval) implements Estimate {}

  /** No value, because of this. */
  record Unknown(String reason) implements Estimate {}
}
