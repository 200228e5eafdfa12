package jcollect.analysis.views;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.parse.Project;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.SampleBatch;
import org.jspecify.annotations.Nullable;

/** A profile that has been read, with what the user chose to see of it: the input of every view. */
public final class Subject {
  /** Where a profile came from, and what only the caller can reach. */
  public interface Origin {
    /** What the user called it, for the commands that reports suggest. */
    String name();

    /** The part of the run that was read. */
    Part part();

    /** Passes on once more the samples that were summed, for a view that needs their times. */
    void readAgain(Consumer<SampleBatch> samples);

    /** For the instructions of processors other than x86. */
    Disassembler disassembler();

    /** The sources in the folder of the recording. Throws a {@code UserError} if it is not here. */
    default Project project(String folder) {
      throw new UserError(
          "cannot write a patch", "the sources were not read", "use jprof advise -patch");
    }
  }

  private final Origin origin;
  private final Dataset data;
  private final MetricBook metrics;
  private final View selection;
  private final Map<Class<?>, Object> results = new HashMap<>();
  private @Nullable ProfileReport report;

  public Subject(Origin origin, Dataset data, MetricBook metrics, View selection) {
    this.origin = origin;
    this.data = data;
    this.metrics = metrics;
    this.selection = selection;
  }

  public Origin origin() {
    return origin;
  }

  public String name() {
    return origin.name();
  }

  public Dataset data() {
    return data;
  }

  public MetricBook metrics() {
    return metrics;
  }

  /** The routine, the order, the number of rows and the metrics that were asked for. */
  public View selection() {
    return selection;
  }

  /** The samples' sums, as selected. */
  public ProfileReport report() {
    if (report == null) {
      report = new ProfileReport(data, metrics, selection);
    }
    return report;
  }

  /** The same profile, with another selection. */
  public Subject selecting(View other) {
    return new Subject(origin, data, metrics, other);
  }

  /**
   * The same profile without {@code -routine} and with another {@code -sort}, for a view whose own
   * rows they speak of: a routine may have no samples, and a column may be no event.
   */
  public Subject whole(String sort) {
    return selection.routine().isEmpty() && selection.sort().equals(sort)
        ? this
        : selecting(selection.whole(sort, selection.top()));
  }

  /** The same, with as many rows as each report has when the user has not said. */
  public Subject withUsualRows() {
    return selecting(selection.whole("", OptionalInt.empty()));
  }

  /** Computes a result of this type once, where a view's findings and its section both need it. */
  <T> T once(Class<T> type, Supplier<T> compute) {
    if (!results.containsKey(type)) {
      results.put(type, compute.get());
    }
    return type.cast(requireNonNull(results.get(type)));
  }
}
