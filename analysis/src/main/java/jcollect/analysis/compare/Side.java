package jcollect.analysis.compare;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.report.MissingWork;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Profile;

/**
 * One of the profiles that are compared, under the name that it was given by.
 *
 * @param per what the amounts of {@code report} are for each call of; or empty
 * @param whole the same report, undivided
 */
public record Side(String name, ProfileReport report, String per, ProfileReport whole) {
  public Side(String name, ProfileReport report) {
    this(name, report, "", report);
  }

  Dataset data() {
    return report.data();
  }

  Profile profile() {
    return report.data().profile();
  }

  /**
   * The threads of the processes that did the work, and so not those of a wrapper; all, if none has
   * samples.
   */
  int threads() {
    Set<Integer> working = workingProcesses();
    if (working.isEmpty()) {
      return data().selection().threadCount();
    }
    return (int)
        profile().contexts().stream()
            .filter(context -> working.contains(context.process()))
            .count();
  }

  int processes() {
    int working = workingProcesses().size();
    return working == 0 ? data().selection().processCount() : working;
  }

  private Set<Integer> workingProcesses() {
    if (profile().processes().size() == 1) {
      return Set.of(0);
    }
    int lead = report.leadingEvent().index();
    List<Row> processes =
        report.rows(List.of(Key.PROCESS)).stream()
            .filter(row -> !data().selection().isUnsampled(row.context()))
            .toList();
    long most = processes.stream().mapToLong(row -> row.counts().weight(lead)).max().orElse(0);
    return processes.stream()
        .filter(row -> 20 * row.counts().weight(lead) >= most)
        .map(row -> row.context().process())
        .collect(Collectors.toSet());
  }

  /** Whether the profile is not partial, and no signal cut its run short. */
  boolean isComplete() {
    return !profile().isPartial() && !MissingWork.wasCutShort(profile());
  }

  boolean failed() {
    return profile().ending().filter(Ending::isFailure).isPresent();
  }
}
