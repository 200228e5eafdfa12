package jcollect.analysis.views;

import jcollect.analysis.advice.ReuseReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;

/** {@code jprof reuse}. On the page its curves are part of the {@link MemorySection}. */
final class ReuseView implements ProfileView {
  @Override
  public String name() {
    return "reuse";
  }

  @Override
  public String about() {
    return "Working sets, and misses in caches of other sizes";
  }

  @Override
  public String description() {
    return """

    Shows each hot loop's working set, and its misses in caches of other sizes, from one run that
    was recorded with jcollect -arrays -engine simulate.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("What to show");
    options.value("cache", "SIZES", "The sizes to predict, such as 48K,1.25M,105M");
  }

  /** It is shown only when it is asked for. */
  @Override
  public boolean appliesTo(Dataset data) {
    return false;
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    return new ReuseReport(subject.report(), arguments.list("cache")).full();
  }
}
