package jcollect.analysis.query;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Frame;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.TypedName;

/** Finds routines by the names that users type. */
public final class Routines {
  private Routines() {}

  /** The rows of the routine that was named, or all of them if the name is empty. */
  public static <T> List<T> keep(
      String name, Dataset data, List<T> rows, Function<T, Frame> frame) {
    if (name.isEmpty()) {
      return rows;
    }
    Predicate<Frame> wanted =
        named(name, rows.stream().map(frame).distinct().toList(), data.profile().build().aliases());
    return rows.stream().filter(row -> wanted.test(frame.apply(row))).toList();
  }

  /** The routines that a name means, given their other names. To mean none is an error. */
  public static Predicate<Frame> named(String name, List<Frame> known, List<RoutineAlias> aliases) {
    return new TypedName(name, aliases)
        .among(known)
        .orElseThrow(
            () ->
                new UserError(
                    "no routine '" + name + "'",
                    "none of that name has any counts in the profile",
                    Names.suggest(
                        name,
                        known.stream().map(Frame::routine).toList(),
                        "see jprof -by routine -top 0")));
  }
}
