package jcollect.binary.symbols;

import jcollect.binary.dwarf.Position;
import jcollect.profile.Frame;

/** The identity by which reports group code; the fields are those of {@link Frame}. */
record Routine(String name, String fullName, String file) {
  static final Routine UNKNOWN = plain("");

  static Routine plain(String name) {
    return new Routine(name, name, "");
  }

  Routine in(String definingFile) {
    return new Routine(name, fullName, definingFile);
  }

  Frame at(Position position) {
    return new Frame(name, fullName, file, position.file(), position.line(), position.column());
  }
}
