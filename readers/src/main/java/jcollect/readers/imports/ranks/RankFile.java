package jcollect.readers.imports.ranks;

import jcollect.events.profile.JobRank;

/** What the start of one rank's profile says of it. */
record RankFile(String name, JobRank launch, String host, long startMillis) {
  int rank() {
    return launch.rank();
  }

  long size() {
    return launch.size();
  }

  String job() {
    return launch.job();
  }

  /** A released version kept only the start of the recording, which is some time earlier. */
  boolean knowsItsZero() {
    return launch.zeroEpochNanos() != JobRank.UNKNOWN_ZERO;
  }

  long zeroEpochNanos() {
    return knowsItsZero() ? launch.zeroEpochNanos() : startMillis * 1_000_000;
  }
}
