package jcollect.query;

import java.util.List;
import java.util.function.Predicate;
import jcollect.base.Names;
import jcollect.base.UserError;
import jcollect.profile.Frame;
import jcollect.profile.RoutineAlias;
import jcollect.profile.TypedName;

/** Finds routines by the names that users type. */
public final class Routines {
  private Routines() {}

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
