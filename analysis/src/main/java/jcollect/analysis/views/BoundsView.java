package jcollect.analysis.views;

import java.util.List;
import java.util.Optional;
import jcollect.analysis.bounds.BoundsReport;
import jcollect.analysis.bounds.Roofline;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.View;
import jcollect.events.profile.Measure;

/** {@code jprof bounds}. */
final class BoundsView implements ProfileView {
  @Override
  public String name() {
    return "bounds";
  }

  @Override
  public String about() {
    return "What holds each hot loop back, and how much could be gained";
  }

  @Override
  public String description() {
    return """
    Says for each hot loop whether bandwidth, latency, sharing, the core or the system holds it
    back, and how much faster it could at best be. Record with jcollect -dcache.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("Rows");
    options.value("by", "KEY", "loop (the default) or routine");
  }

  @Override
  public void check(Arguments arguments) {
    key(arguments);
  }

  private static Key key(Arguments arguments) {
    return BoundsReport.key(arguments.text("by", "loop"));
  }

  @Override
  public boolean appliesTo(Dataset data) {
    return data.findMeasure(Measure.MODEL_CORE_TIME).isPresent();
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    View asked = subject.selection();
    View unsorted = asked.whole("", asked.top()).withRoutine(asked.routine());
    return new BoundsReport(subject.selecting(unsorted).report(), key(arguments))
        .full(asked.sort());
  }

  /** Reading the machine code takes too long after every recording. */
  @Override
  public Brief brief(Subject subject) {
    return Brief.saying(List.of(), name());
  }

  @Override
  public Optional<Section> section(Subject subject) {
    return Optional.of(Section.of(name(), "Bounds", ofHotLoops(subject).full("")));
  }

  /** Counters give bounds too, if there is a time to set them against. */
  @Override
  public boolean isOnPage(Subject subject) {
    return appliesTo(subject.data()) || Roofline.isPossible(subject.report());
  }

  @Override
  public Optional<Table> headline(Subject subject) {
    return ofHotLoops(subject).brief();
  }

  private static BoundsReport ofHotLoops(Subject subject) {
    return subject.once(
        BoundsReport.class, () -> new BoundsReport(subject.withUsualRows().report(), Key.LOOP));
  }

  @Override
  public Optional<Report> category(Subject whole, String routine) {
    return Optional.empty();
  }
}
