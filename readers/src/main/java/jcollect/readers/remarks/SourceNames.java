package jcollect.readers.remarks;

import java.util.Locale;
import java.util.Set;

/** Tells source files by their names. */
final class SourceNames {
  private static final Set<String> FORTRAN =
      Set.of("f", "for", "ftn", "fpp", "f77", "f90", "f95", "f03", "f08", "f18", "cuf");
  private static final Set<String> C = Set.of("c", "cc", "cp", "cpp", "cxx", "c++", "cu");
  private static final Set<String> HEADER =
      Set.of("", "h", "hh", "hpp", "hxx", "h++", "tcc", "inl", "ipp", "cuh", "inc");

  private SourceNames() {}

  static boolean isFortran(String name) {
    return FORTRAN.contains(extension(name));
  }

  /** Whether it is a file that a compiler is given. */
  static boolean isUnit(String name) {
    String extension = extension(name);
    return C.contains(extension) || FORTRAN.contains(extension);
  }

  static boolean isHeader(String name) {
    return HEADER.contains(extension(name));
  }

  private static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot <= name.lastIndexOf('/') + 1 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }
}
