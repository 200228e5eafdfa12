package jcollect.readers.binary.symbols;

import jcollect.events.profile.Frame;

/**
 * Gives routines that another tool has named the names that they would have in our own profiles.
 */
public final class ForeignNames {
  private static final int MAX_LENGTH = 4096;

  private final SymbolNames plain = new SymbolNames(() -> false);
  private final SymbolNames fortran = new SymbolNames(() -> true);

  /** Takes a symbol or a demangled declaration, and the file that defines it or empty text. */
  public Frame of(String name, String file) {
    Routine routine;
    if (name.length() > MAX_LENGTH || name.startsWith("(below")) {
      routine = Routine.plain(name);
    } else if (name.indexOf('(') >= 0) {
      routine = CppDeclaration.parse(name);
    } else {
      routine = (SymbolNames.betraysFortran(file) ? fortran : plain).of(name);
    }
    return new Frame(routine.name(), routine.fullName(), file, file, 0, 0);
  }
}
