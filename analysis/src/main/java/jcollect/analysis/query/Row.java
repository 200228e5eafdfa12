package jcollect.analysis.query;

import java.util.List;
import java.util.Optional;
import jcollect.analysis.naming.DataArray;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Phrase;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import org.jspecify.annotations.Nullable;

/**
 * One group of samples. The frame, module and context are those of one of its members, and so stand
 * for the group only as far as it was grouped by them.
 *
 * @param loop by loop, the loop; absent for a routine's code outside its loops
 * @param inclusive by loop, with the loops inside it; otherwise the same as {@code counts}
 */
public record Row(
    Frame frame,
    CodeModule module,
    Context context,
    Counts counts,
    Optional<Loop> loop,
    Counts inclusive,
    @Nullable DataArray data) {
  public Row(Frame frame, CodeModule module, Context context, Counts counts) {
    this(frame, module, context, counts, Optional.empty(), counts, null);
  }

  /** Where rows are by array. */
  public DataArray array() {
    return data == null ? DataArray.NONE : data;
  }

  /** What the compiler said of this routine's copy of the loop, in short; empty without a loop. */
  public String digest(Dataset profile) {
    return Phrase.joined(phrases(profile));
  }

  /** The parts of the {@link #digest}. */
  public List<Phrase> phrases(Dataset profile) {
    return loop.map(
            own -> profile.commentary().phrases(frame.file(), own.line(), frame.fullName()::equals))
        .orElse(List.of());
  }

  /** By loop, whether it is known to be in none. Code with no line or no text may be in one. */
  public boolean isOutsideLoops() {
    return frame.line() == 0 && frame.column() == Place.OUTSIDE_LOOPS;
  }
}
