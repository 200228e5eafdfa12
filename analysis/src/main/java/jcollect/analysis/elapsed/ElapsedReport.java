package jcollect.analysis.elapsed;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SampleBatch;

/** {@code jprof elapsed}: traced routines and regions, then every routine by samples. */
public final class ElapsedReport {
  private final ProfileReport report;
  private final Dataset data;
  private final ElapsedRows rows;
  private final ElapsedTables tables;

  /**
   * What the user asked to see.
   *
   * @param sort one of this table's own columns, an event or a metric; or empty
   */
  public record Choice(Part part, boolean byThread, String routine, String sort) {}

  /** Takes a report whose view has no routine or sort, and a way to read its samples once more. */
  public ElapsedReport(
      ProfileReport report, Choice choice, Consumer<Consumer<SampleBatch>> samples) {
    this.report = report;
    data = report.data();
    if (!data.profile().hasElapsedTime()) {
      throw new UserError(
          "there is no wall-clock time to show",
          "the profile has no traced calls or regions, and was recorded without -elapsed",
          "record again with jcollect -elapsed, or -trace ROUTINE");
    }
    rows = new ElapsedRows(report, choice, samples);
    tables = new ElapsedTables(report, choice, rows);
  }

  public Report report() {
    return report.around(tables::forPeople, tables::forPrograms, caveats());
  }

  /** A counted profile's overview: its totals, and then the spans, which are all its detail. */
  public Report after(Report totals) {
    List<Diagnostic> caveats = new ArrayList<>(totals.caveats());
    caveats.addAll(caveats());
    caveats.sort(Comparator.comparing(Diagnostic::level));
    return new Report(
        totals.summary(),
        totals.facts(),
        () -> Stream.concat(totals.tables().get().stream(), brief().stream()).toList(),
        caveats,
        totals.about(),
        totals.data());
  }

  public List<Diagnostic> caveats() {
    List<Diagnostic> caveats = new ArrayList<>(SpanCaveats.of(data));
    if (!rows.spans.unlisted().isEmpty()) {
      caveats.add(
          Diagnostic.warning(
              "The times of "
                  + Names.some(rows.spans.unlisted(), 5)
                  + " within this part are unknown: there were too many spans to list them all."));
    }
    if (rows.exact.stream().anyMatch(ElapsedRow::lowerBound)) {
      caveats.add(
          Diagnostic.note(
              "An elapsed time marked partial is a lower bound: not all of its threads' calls could"
                  + " be set side by side."));
    }
    if (rows.sampled != null) {
      caveats.addAll(CallReport.caveats(data, rows.sampled.tree));
      if (rows.estimated.stream().anyMatch(row -> row.threads() > 1)) {
        caveats.add(
            Diagnostic.note(
                "Where several threads visit a routine for less than the sampling interval at a"
                    + " time, its sampled elapsed time assumes that they do so independently. -by"
                    + " thread gives the least that it can be, and -trace the truth."));
      }
    }
    return caveats;
  }

  /** The few longest rows, for the end of a recording. */
  public Optional<Table> brief() {
    return tables.brief();
  }
}
