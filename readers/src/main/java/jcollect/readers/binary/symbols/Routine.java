package jcollect.readers.binary.symbols;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import jcollect.events.profile.Frame;
import jcollect.events.profile.RoutineName;
import jcollect.readers.binary.dwarf.Position;

/** The identity by which reports group code; the fields are those of {@link Frame}. */
record Routine(String name, String fullName, String file) {
  static final Routine UNKNOWN = plain("");

  private static final int LISTED_IN_NAME = 4;
  private static final int LISTED_IN_FULL_NAME = 100;

  static Routine plain(String name) {
    return new Routine(name, name, "");
  }

  /** The one name of code that belongs to all of some routines, of which there is at least one. */
  static Routine sharedBy(Collection<Routine> owners) {
    Set<String> names = new TreeSet<>();
    Set<String> fullNames = new TreeSet<>();
    Set<String> files = new TreeSet<>();
    for (Routine owner : owners) {
      names.addAll(RoutineName.sharers(owner.name));
      fullNames.addAll(RoutineName.sharers(owner.fullName));
      files.add(owner.file);
    }
    return new Routine(
        listed(names, LISTED_IN_NAME),
        listed(fullNames, LISTED_IN_FULL_NAME),
        files.size() == 1 ? files.iterator().next() : "");
  }

  private static String listed(Set<String> names, int most) {
    List<String> shown = new ArrayList<>(names);
    if (shown.size() > most) {
      shown.subList(most - 1, shown.size()).clear();
      shown.add(names.size() - shown.size() + RoutineName.MORE_SHARERS);
    }
    return String.join(RoutineName.SHARED_WITH, shown);
  }

  /** Inlined in shared code, where the other owners may have inlined something else. */
  Routine orUnknown() {
    String unknown = RoutineName.SHARED_WITH + RoutineName.UNKNOWN_SHARER;
    return new Routine(name + unknown, fullName + unknown, file);
  }

  Routine in(String definingFile) {
    return new Routine(name, fullName, definingFile);
  }

  Frame at(Position position) {
    return new Frame(name, fullName, file, position.file(), position.line(), position.column());
  }

  /** On no line, but near one. */
  Frame at(Position position, Position near) {
    return new Frame(name, fullName, file, near.file(), 0, position.column(), near.line());
  }

  Frame frame() {
    return Frame.named(name, fullName);
  }
}
