package jcollect.analysis.views;

import java.util.function.Consumer;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.report.View;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.SampleBatch;
import jcollect.events.store.ProfileReader;
import jcollect.testing.Shell;

/** One of the profiles in {@code test-data}. */
record Saved(String name) implements Subject.Origin {
  /** With regions, arrays, OpenMP and OpenACC. */
  static final Saved SAMPLED = new Saved("promises/sampled.out");

  static final Saved SIMULATED = new Saved("promises/simulated.out");
  static final Saved RANKS = new Saved("promises/ranks.out");

  /** With nothing but samples. */
  static final Saved PLAIN = new Saved("promises/generated.out");

  private String path() {
    return Shell.ROOT.resolve("test-data").resolve(name).toString();
  }

  Dataset data() {
    return Dataset.read(path(), "");
  }

  Subject subject() {
    return new Subject(this, data(), new MetricBook(), View.OVERVIEW);
  }

  @Override
  public Part part() {
    return Part.WHOLE;
  }

  @Override
  public void readAgain(Consumer<SampleBatch> samples) {
    ProfileReader.read(path(), samples);
  }

  @Override
  public Disassembler disassembler() {
    return Disassembler.x86();
  }
}
