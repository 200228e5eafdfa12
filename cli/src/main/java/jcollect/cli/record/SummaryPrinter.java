package jcollect.cli.record;

import java.nio.file.Files;
import java.util.List;
import java.util.function.Consumer;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.views.Brief;
import jcollect.analysis.views.ClosingSummary;
import jcollect.analysis.views.Subject;
import jcollect.analysis.views.Views;
import jcollect.cli.jprof.Objdump;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SampleBatch;
import jcollect.events.store.ProfileReader;

/** Reads back the profile that jcollect has just written, and prints its closing summary. */
final class SummaryPrinter implements Subject.Origin, Consumer<Brief> {
  private final Console console;
  private final Environment environment;
  private final String file;

  SummaryPrinter(Console console, Environment environment, String file) {
    this.console = console;
    this.environment = environment;
    this.file = file;
  }

  /** Nothing that happens here may change how jcollect ends. */
  void print(boolean quiet) {
    try {
      if (Files.isRegularFile(OsText.path(file))) {
        ClosingSummary.of(this, Dataset.read(file, ""), quiet, Views.ALL, this);
      }
    } catch (UserError e) {
      console.fail(e);
    } catch (RuntimeException | Error e) {
      console.crash(e);
    }
  }

  /** Of many ranks only the first speaks, and the others may still be writing. */
  void printForRank(int rank, boolean quiet, List<String> views) {
    if (rank == 0) {
      print(true);
    }
    if (rank == 0 && !quiet && file.contains("/")) {
      accept(ClosingSummary.ofRank(file, views));
    }
  }

  @Override
  public void accept(Brief brief) {
    for (String sentence : brief.sentences()) {
      console.tell(sentence);
    }
    if (brief.table().isPresent()) {
      console.tell(brief.table().get());
    }
    for (Diagnostic warning : brief.warnings()) {
      console.say(warning);
    }
  }

  @Override
  public String name() {
    return file;
  }

  @Override
  public Part part() {
    return Part.WHOLE;
  }

  @Override
  public void readAgain(Consumer<SampleBatch> samples) {
    ProfileReader.read(file, samples);
  }

  @Override
  public Disassembler disassembler() {
    return new Objdump(environment);
  }
}
