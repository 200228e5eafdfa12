package jcollect.readers.imports.likwid;

import java.io.IOException;
import java.util.List;
import jcollect.events.base.UserError;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/** The importer of LIKWID's output. Each run, and each group of events in it, stays apart. */
public final class Likwid implements Importer {
  /** So that a large log of another kind is hardly delayed. */
  public static final Words SIGNS = new Words("RDTSC", "Counter |", "Raw,", "FIXC", "PMC");

  private @Nullable LikwidText text;

  @Override
  public boolean recognises(Input input) throws IOException {
    return input.isText() && SIGNS.anyIn(input.text()) && !text(input).groups().isEmpty();
  }

  @Override
  public List<String> parts(Input input) throws IOException {
    return text(input).groups().stream().map(Group::describe).toList();
  }

  @Override
  public void convert(Input input, int part, ImportOptions options, Destination to)
      throws IOException {
    List<Group> groups = text(input).groups();
    if (groups.isEmpty()) {
      throw new UserError(
          "cannot read " + input.name(),
          "it holds no table of LIKWID's",
          "paste all that likwid-perfctr printed");
    }
    text(input).diagnostics.forEach(to::add);
    new LikwidProfile(groups.get(part), options.cpu(), to).write();
  }

  /** An importer serves one input. */
  private LikwidText text(Input input) throws IOException {
    if (text == null) {
      text = new LikwidText(input);
    }
    return text;
  }
}
