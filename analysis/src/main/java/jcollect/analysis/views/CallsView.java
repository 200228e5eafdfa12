package jcollect.analysis.views;

import java.util.Optional;
import java.util.OptionalDouble;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.events.base.Decimals;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.StackNode;

/** {@code jprof calls}. */
final class CallsView implements ProfileView {
  @Override
  public String name() {
    return "calls";
  }

  @Override
  public String about() {
    return "Call trees, from the top or the bottom";
  }

  @Override
  public String description() {
    return """
    The call tree of a profile that was recorded with -stacks or -elapsed. With -routine NAME, what
    that routine calls, or from the bottom, what calls it.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("Rows");
    options.value("mode", "MODE", "top-down (the default), bottom-up, or flat");
    options.value(
        "threshold", "PERCENT", "Leave out smaller rows (0.5 in text; 0 in CSV and JSON)");
    options.flag("all-frames", "Keep the frames that start threads and OpenMP regions");
  }

  @Override
  public void check(Arguments arguments) {
    choice(arguments, "");
  }

  @Override
  public boolean needsCallers() {
    return true;
  }

  @Override
  public boolean appliesTo(Dataset data) {
    for (StackNode node : data.profile().stacks()) {
      if (node.caller() >= 0) {
        return !data.profile().hasOnlyTotals();
      }
    }
    return false;
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    return new CallReport(
            forTree(subject).report(), choice(arguments, subject.selection().routine()))
        .report();
  }

  /** The page's script draws the trees itself, so that they follow the chosen event and range. */
  @Override
  public Optional<Section> section(Subject subject) {
    return Optional.empty();
  }

  /** The whole profile. Of a profiler's log, the tree is the CPU's unless -sort says otherwise. */
  static Subject forTree(Subject subject) {
    Dataset data = subject.data();
    boolean log =
        data.profile().run().isImported() && data.profile().spans().hasTotals(SpanSite.Family.GPU);
    String sort = subject.selection().sort();
    return subject.whole(log && sort.isEmpty() ? sampled(data).orElse("") : sort);
  }

  /** The name of the first measure that is sampled. */
  static Optional<String> sampled(Dataset data) {
    return data.measures().stream()
        .filter(measure -> measure.basis() == Basis.SAMPLED)
        .map(Measure::name)
        .findFirst();
  }

  private static CallReport.Choice choice(Arguments arguments, String routine) {
    return new CallReport.Choice(
        mode(arguments, "mode", CallReport.Mode.TOP_DOWN),
        threshold(arguments),
        routine,
        arguments.has("all-frames"));
  }

  static CallReport.Mode mode(Arguments arguments, String option, CallReport.Mode otherwise) {
    String text = arguments.text(option, otherwise.word());
    for (CallReport.Mode mode : CallReport.Mode.values()) {
      if (mode.word().replace("-", "").equalsIgnoreCase(text.replaceAll("[-_ ]", ""))) {
        return mode;
      }
    }
    throw new UserError(
        "cannot use -" + option + " " + text,
        "there is no such choice",
        "give top-down, bottom-up or flat");
  }

  private static OptionalDouble threshold(Arguments arguments) {
    String text = arguments.text("threshold", "0").strip();
    double percent = Decimals.parse(text.replaceFirst(" ?%$", "")).orElse(-1);
    if (percent < 0 || percent > 100) {
      throw new UserError(
          "cannot use -threshold " + text,
          "it is not a percentage",
          "give from 0 to 100, such as 0.5");
    }
    return arguments.has("threshold") ? OptionalDouble.of(percent / 100) : OptionalDouble.empty();
  }
}
