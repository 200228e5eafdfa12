package jcollect.readers.binary.dwarf;

/** The source languages whose names need different treatment. */
public enum Language {
  CPP,
  FORTRAN,
  ASSEMBLY,
  OTHER,
  /** Not stated, as in the partial units that dwz makes. */
  UNKNOWN;

  /** From a {@code DW_LANG} code. */
  static Language of(long code) {
    return switch ((int) code) {
      case 0 -> UNKNOWN;
      case 0x04, 0x11, 0x19, 0x1a, 0x21, 0x2a, 0x2b, 0x30, 0x3a -> CPP;
      case 0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d, 0x3f -> FORTRAN;
      case 0x31, 0x8001 -> ASSEMBLY;
      default -> OTHER;
    };
  }
}
