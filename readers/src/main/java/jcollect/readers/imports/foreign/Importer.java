package jcollect.readers.imports.foreign;

import java.io.IOException;
import java.util.List;

/** Reads one foreign format. Bad input is a {@link UserError}, or a partial profile. */
public interface Importer {
  /** Whether the input is of this format. Where the head can tell, nothing else is read. */
  boolean recognises(Input input) throws IOException;

  /**
   * Names the runs that must not be added up, if the file holds several. Users choose one as {@code
   * FILE#2}.
   */
  default List<String> parts(Input input) throws IOException {
    return List.of();
  }

  /** Begins and finishes the destination. The part counts from 0. */
  void convert(Input input, int part, ImportOptions options, Destination to) throws IOException;
}
