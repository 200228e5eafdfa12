package jcollect.analysis.html;

import java.util.List;
import java.util.OptionalInt;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.analysis.views.Subject;

/**
 * A profile that a page shows.
 *
 * @param report of the whole profile, and so kept to no routine
 */
public record ShownProfile(Subject subject, ProfileReport report) {
  String name() {
    return subject.name();
  }

  /** The profile as the views see it. The page holds all of their rows. */
  Subject withAllRows() {
    View asked = report.view();
    return subject.selecting(
        new View(List.of(), "", OptionalInt.of(0), "", asked.inlining(), asked.metrics()));
  }
}
