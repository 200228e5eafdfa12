package jcollect.cli.jprof;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcollect.analysis.listing.RemarkFilter;
import jcollect.analysis.listing.RemarkList;
import jcollect.analysis.listing.RemarkReport;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.RowWriter;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.report.View;
import jcollect.analysis.views.Subject;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.LatestProfile;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Remark;
import jcollect.readers.imports.ProfileSource;
import jcollect.readers.remarks.RemarkFiles;

/** {@code jprof remarks}. */
final class RemarksCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof remarks [PROFILE | LOG... | BINARY... | FOLDER...] [options]
    Lists the compiler's remarks: those in a profile with the hottest code first, and those in
    build logs, reports, and binaries with CCFF in their own order.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("Which remarks");
    options.flag("missed", "Which hot loops the compiler failed to optimise, and why");
    options.value("kind", "KIND[,KIND]", "done, missed or note");
    options.value(
        "topic",
        "TOPIC[,...]",
        "vectorisation, parallelisation, inlining, unrolling, tiling,\n"
            + "interchange, prefetch, intensity, accelerator or other");
    options.value("file", "NAME", "Only this source file");
    options.flag("all", "The compiler's working too, which CSV and JSON always have");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment);
    RemarkFilter filter =
        new RemarkFilter(
            given.choices("kind", Remark.Kind.class),
            given.choices("topic", Remark.Topic.class),
            table.view().routine(),
            given.text("file", ""),
            given.has("missed"),
            given.has("all"));
    List<String> logs = new ArrayList<>(given.words());
    logs.addAll(given.all("remarks"));
    boolean onlyLogs =
        given.words().isEmpty()
            && given.has("remarks")
            && !Files.exists(OsText.path(LatestProfile.of(OutputName.USUAL_PROFILE, "").name()));
    if (onlyLogs
        || (!given.words().isEmpty()
            && given.words().stream()
                .noneMatch(word -> ProfileSource.hasCode(word, environment)))) {
      return listLogs(logs, filter, table, console);
    }
    if (given.words().size() > 1) {
      throw new UserError(
          "cannot list " + Names.some(given.words(), 3) + " together",
          "one of them is a profile",
          "name the profile alone, and give logs with -remarks");
    }
    Subject subject = table.subject(table.oneProfile(console));
    // A routine with remarks may have no counts, so the filter alone knows its name.
    View view = table.view().withRoutine("");
    console.print(
        new RemarkReport(subject.selecting(view).report(), filter).full(), table.format());
    return 0;
  }

  private static int listLogs(
      List<String> logs, RemarkFilter filter, TableOptions table, Console console) {
    List<Diagnostic> caveats = new ArrayList<>();
    if (table.format() != Format.CSV && table.format() != Format.JSON) {
      RemarkList list = new RemarkList(filter, table.view().top());
      read(logs, filter, list, caveats);
      console.print(
          new Report(Map.of(), () -> List.of(list.table()), caveats, Map.of(), list::table),
          table.format());
      return 0;
    }
    TableBuilder<Remark> data = RemarkList.columns(remark -> remark, Remark::routine);
    RowWriter rows = console.rows(Map.of("inputs", logs), data.columns(), table.format());
    long[] left = {
      table.view().top().orElse(0) == 0 ? Long.MAX_VALUE : table.view().top().getAsInt()
    };
    read(
        logs,
        filter,
        remark -> {
          if (left[0]-- > 0) {
            rows.row(data.cellsOf(remark));
          }
        },
        caveats);
    rows.end(caveats);
    return 0;
  }

  private static void read(
      List<String> logs, RemarkFilter filter, Consumer<Remark> sink, List<Diagnostic> caveats) {
    long[] withoutRoutine = {0};
    for (String log : logs) {
      Consumer<Remark> filtered =
          remark -> {
            withoutRoutine[0] += remark.routine().isEmpty() ? 1 : 0;
            if (filter.takes(remark, remark.routine())) {
              sink.accept(remark);
            }
          };
      caveats.addAll(RemarkFiles.read(log, filter::isInFile, filtered).warnings());
    }
    if (!filter.routine().isEmpty() && withoutRoutine[0] > 0) {
      caveats.add(
          Diagnostic.warning(
              Numbers.of(withoutRoutine[0], "remark")
                  + " name no routine, so -routine leaves them out. A profile's source tells it:"
                  + " jprof remarks PROFILE -remarks LOG."));
    }
  }
}
