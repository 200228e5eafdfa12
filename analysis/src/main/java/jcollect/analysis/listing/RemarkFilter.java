package jcollect.analysis.listing;

import java.util.List;
import java.util.Set;
import jcollect.events.base.PathSuffix;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Remark;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.TypedName;

/**
 * The remarks that were asked for. An empty set or text asks for all.
 *
 * @param file the end of a path
 * @param missed only failures, and in a profile only those in code that has counts
 * @param all whether the forms that people read show those that decide nothing, too
 */
public record RemarkFilter(
    Set<Remark.Kind> kinds,
    Set<Remark.Topic> topics,
    String routine,
    String file,
    boolean missed,
    boolean all) {

  /** Takes the routine that the remark is known to be in. */
  public boolean takes(Remark remark, String itsRoutine) {
    return (kinds.isEmpty() || kinds.contains(remark.kind()))
        && (!missed || remark.kind() == Remark.Kind.MISSED)
        && (topics.isEmpty() || topics.contains(remark.topic()))
        && (routine.isEmpty()
            || (!itsRoutine.isEmpty()
                && (RoutineName.mayBeSame(routine, itsRoutine)
                    || new TypedName(routine, List.of())
                        .among(List.of(Frame.named(itsRoutine, itsRoutine)))
                        .isPresent())))
        && (file.isEmpty() || isInFile(remark.file()));
  }

  public boolean isInFile(String path) {
    List<String> asked = PathSuffix.parts(file);
    List<String> given = PathSuffix.parts(path);
    return file.isEmpty()
        || (!given.isEmpty()
            && PathSuffix.shared(asked, given) == Math.min(asked.size(), given.size()));
  }

  /** To name a kind is to ask for all of it, notes too. */
  boolean shows(Remark remark) {
    return all || !remark.gist().isEmpty() || kinds.contains(Remark.Kind.NOTE) || remark.isMinfo();
  }
}
