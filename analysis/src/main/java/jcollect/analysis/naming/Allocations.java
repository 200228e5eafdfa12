package jcollect.analysis.naming;

import java.util.List;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;
import jcollect.events.profile.Frame;

/** Reads the statements of one file that allocate. Both methods may throw {@link Unsupported}. */
interface Allocations {
  static Allocations of(Outline outline, String file) {
    return outline.syntax() == Syntax.FORTRAN
        ? new FortranAllocations(outline)
        : new CAllocations(Excerpt.ofCFile(outline, file));
  }

  Syntax syntax();

  Allocation at(Frame frame);

  /** The same statement, once its callee has shown what gets the memory. */
  Allocation giving(Allocation statement, List<String> targets, Frame frame);
}
