package jcollect.analysis.render;

import java.util.List;
import jcollect.events.profile.Diagnostic;

/** Writes a table for programs as its rows come, so that none has to be kept. */
public interface RowWriter {
  void row(List<Cell> cells);

  /** Ends the document. Caveats come last, since reading a stream is what finds them. */
  void end(List<Diagnostic> caveats);
}
