package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ForkJoinTask;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.views.ProfileView;
import jcollect.analysis.views.Section;
import jcollect.analysis.views.Subject;
import jcollect.analysis.views.Views;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SystemPaths;

/** All that a page holds of one profile: its summary as HTML, and the data of its other views. */
record ProfileData(
    String summary,
    Map<String, Object> data,
    List<String> badges,
    List<String> limits,
    List<String> sources,
    Referents referents) {
  /** Takes a subject that is kept to no routine. */
  static ProfileData of(Subject shown) {
    ProfileReport report = shown.report();
    // The page holds all the rows of every view.
    Subject subject = shown.selecting(shown.selection().whole("", OptionalInt.of(0)));
    Dataset data = report.data();
    List<Section> sections = new ArrayList<>();
    List<Finding> ofViews = new ArrayList<>();
    Map<String, Table> headlines = new LinkedHashMap<>();
    for (ProfileView view : Views.Order.PAGE.of(Views.ALL)) {
      if (view.isOnPage(subject)) {
        view.section(subject).ifPresent(sections::add);
        view.headline(subject).ifPresent(table -> headlines.put(view.name(), table));
        ofViews.addAll(view.findings(subject));
      }
    }
    List<String> thinned = new ArrayList<>();
    FigureData figures = new FigureData(report);
    CodeData code = new CodeData(report);
    ThreadData threads = new ThreadData(report);
    Peers peers = Peers.among(threads, data, report.leadingEvent());
    Optional<CallData> calls = CallData.of(report, code, thinned);
    Referents referents = new Referents(code, threads);
    TimelineData timeline = new TimelineData(data, code, threads, calls);
    // The second reading changes nothing that the rest uses.
    ForkJoinTask<?> reading =
        ForkJoinTask.adapt(
            () -> {
              if (timeline.hasClock()) {
                subject.origin().readAgain(timeline);
              }
            });
    new Thread(reading::quietlyInvoke).start();
    Report around = report.full();
    Map<String, Object> fields =
        object(
            "name",
            subject.name(),
            "command",
            RunFacts.command(data.profile().run()),
            "figures",
            figures.describe(subject.metrics()),
            "lines",
            code.lines(figures),
            "loops",
            code.loops(figures),
            "threads",
            threads.describe(code, figures, thinned),
            "peers",
            peers.describe(),
            "warnings",
            around.caveats().stream().filter(Summary::isWarning).count(),
            "skids",
            data.measures().stream().anyMatch(Measure::mayLandLate),
            "roofline",
            RooflineData.of(List.of(subject), List.of(referents)));
    // In this order, since each may number sites, routines and files that those after it need.
    TableData tables = new TableData(Optional.of(referents));
    fields.put(
        "sections",
        sections.stream()
            .map(section -> tables.of(section.withoutCaveats(around.caveats())))
            .toList());
    fields.put("calls", calls.map(tree -> tree.describe(figures, referents)));
    fields.put("routines", code.routines(figures));
    SourceData sources = SourceData.of(report, code);
    sources.leftOut().ifPresent(thinned::add);
    fields.putAll(
        object(
            "sources",
            sources.byFile(),
            "textLeftOut",
            sources.leftOut(),
            "symbols",
            new InstructionData(report, code, figures, subject.origin().disassembler())
                .symbols(thinned)));
    reading.join();
    Optional<Map<String, Object>> times = timeline.describe(referents, thinned);
    List<Finding> findings = new ArrayList<>(Findings.of(report, code, threads, peers));
    findings.addAll(ofViews);
    Map<String, String> missing = missing(data, code, calls.isPresent(), times.isPresent());
    String summary =
        new Summary(report, referents)
            .write(around, headlines, findings, missing, thinned, sources.held());
    List<String> badges = RunFacts.basisWords(data);
    List<String> limits = new ArrayList<>();
    if (!data.profile().spans().limit().isEmpty()) {
      limits.add("only " + data.profile().spans().limit().words());
    }
    data.selection().rank().ifPresent(rank -> limits.add("only rank " + rank));
    data.selection().thread().ifPresent(thread -> limits.add("only thread " + thread));
    fields.putAll(
        object(
            "timeline",
            times,
            "sites",
            referents.sites(),
            "part",
            data.profile().spans().limit().words(),
            "files",
            code.files(),
            "missing",
            missing,
            "badges",
            badges,
            "limits",
            limits));
    return new ProfileData(summary, fields, badges, limits, sources.held(), referents);
  }

  /** What the profile lacks, and how to record it. */
  private static Map<String, String> missing(
      Dataset data, CodeData code, boolean calls, boolean timeline) {
    Map<String, String> missing = new LinkedHashMap<>();
    Profile profile = data.profile();
    List<Row> lines =
        code.lines.rows().stream()
            .filter(row -> row.module().kind() != ModuleKind.NOT_SAMPLED)
            .toList();
    if (profile.hasOnlyTotals()) {
      return Map.of(
          "Samples",
          "There are only totals. For routines, lines and a timeline, take samples: jcollect"
              + " without -count, or perf record.");
    } else if (lines.isEmpty()) {
      missing.put(
          "Samples",
          "There are none. Let the program run for longer, or give jcollect a shorter -interval.");
    } else if (lines.stream()
        .allMatch(row -> row.frame().line() == 0 || SystemPaths.isSystem(row.module().path()))) {
      missing.put(
          "Lines",
          profile.run().isImported()
              ? "There are none. They need the binaries, built with -g, where the file is read."
              : "Your own code has no line information here. Compile it with -g, and record"
                  + " again.");
    } else if (profile.sources().isEmpty()) {
      missing.put(
          "Source",
          "No text was stored. Name its folder with -I"
              + (profile.run().isImported() ? "." : ", or record without -no-source."));
    } else if (profile.build().remarks().isEmpty()) {
      missing.put(
          "Remarks",
          "Give the compiler's log with -remarks FILE, to see what it made of each loop.");
    }
    if (profile.run().roofs().isEmpty() && !profile.run().isImported()) {
      missing.put("Bounds", "Record with jcollect -dcache, to see what holds each loop back.");
    }
    if (!profile.spans().limit().isEmpty() && profile.spans().hasTotals(SpanSite.Family.RUNTIME)) {
      missing.put(
          "OpenMP and MPI", "Their totals are of the whole run. Leave out -region, -from and -to.");
    }
    if (!calls) {
      missing.put("Calls", "Record with jcollect -stacks, for call trees and a flame graph.");
    }
    if (!timeline) {
      missing.put(
          "Timeline",
          profile.run().isSimulated() && !profile.run().isImported()
              ? "The simulator has no clock. Record with jcollect -time, or add -repeat N for"
                  + " native runs."
              : "Nothing here has a time. jcollect -time records one with each sample.");
    }
    return missing;
  }
}
