package jcollect.readers.binary.symbols;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a linker symbol alone tells of a routine's name in the source. */
final class SymbolNames {
  /** OpenMP bodies that carry their parent's symbol, as group 1. */
  private static final List<Pattern> OUTLINED =
      List.of(
          // gcc; clang 17 and later; flang; icx and ifx
          Pattern.compile(
              "([^.].*?)\\.(?:_omp_fn|_omp_cpyfn|_loopfn|omp_outlined|omp\\.reduction|\\.omp_par|DIR\\.OMP\\.).*"),
          // icc and ifort
          Pattern.compile("L_(.+)_\\d+__(?:par_(?:loop|region|section|task)|tree_reduce)[\\d_.]*"),
          // NVIDIA and PGI
          Pattern.compile("__nv_(.+)_F\\d+L\\d+_\\d+_?"));

  /** What optimisers, linkers and function multiversioning append to a symbol, after a dot. */
  private static final Pattern CLONE =
      Pattern.compile(
          "(?<=.)\\.(?:(?:constprop|isra|part|cold|warm|lto_priv|llvm|localalias|specialized|__uniq"
              + "|__part|eh|cfi|cfi_jt|argprom|argelim|memprof|simdclone|resume|destroy|cleanup|actor"
              + "|default|resolver|ifunc|arch_\\w+|avx\\w*|s?sse\\w*|fma\\w*|bmi2?|popcnt|mmx|aes"
              + "|pclmul|xop|_M\\w+)(?:\\.|$))");

  private static final Pattern NUMBERED = Pattern.compile("([A-Za-z_]\\w*)(?:\\.\\d+)+");

  /** The vector function ABI: instruction set, mask, length, parameters, and the scalar symbol. */
  private static final Pattern VECTOR_VARIANT =
      Pattern.compile("_ZGV[a-z][NM](?:\\d+|x)[a-zA-Z0-9]*_(.+)");

  /** The body that gfortran makes of a procedure with {@code ENTRY} statements. */
  private static final Pattern ENTRY_BODY = Pattern.compile("^master\\.\\d+\\.");

  private static final Pattern GNU_MODULE = Pattern.compile("__([a-z][a-z0-9_.]*)_MOD_([\\w$]+)");
  private static final Pattern INTEL_MODULE =
      Pattern.compile("([a-z][a-z0-9_]*?)_(?:mp|IP)_([a-z][a-z0-9_]*)_");
  private static final Pattern FLANG =
      Pattern.compile("_Q((?:[MSF][a-z0-9_]*+)*+)P([a-z][a-z0-9_]*)");
  private static final Pattern EXTERNAL = Pattern.compile("[a-z][a-z0-9_$]*_");
  private static final Pattern FORTRAN_SIGN =
      Pattern.compile(
          "(?:_gfortran_|_FortranA|pgf90_|f90io_|for_(?:write_seq|set_reentrancy|rtl_init)|__\\w+_MOD_).*|MAIN__?|master\\.\\d+\\..*|.*\\.(?:[fF](?:77|90|95|03|08)?|for|FOR|ftn)");

  private final BooleanSupplier fortranTest;
  private @Nullable Boolean fortran;

  /** The test tells whether the binary has any Fortran; it is made only if a name depends on it. */
  SymbolNames(BooleanSupplier fortranTest) {
    this.fortranTest = fortranTest;
  }

  /** Whether a binary with this symbol, of any kind, was partly written in Fortran. */
  static boolean betraysFortran(String symbol) {
    return !symbol.startsWith("_Z") && FORTRAN_SIGN.matcher(symbol).matches();
  }

  /** The symbol of the routine that an OpenMP body was cut from, if the body's name holds it. */
  static @Nullable String outlinedFrom(String symbol) {
    if (symbol.indexOf('.') < 0 && !symbol.startsWith("L_") && !symbol.startsWith("__nv_")) {
      return null;
    }
    for (Pattern pattern : OUTLINED) {
      Matcher matcher = pattern.matcher(symbol);
      if (matcher.matches()) {
        return matcher.group(1);
      }
    }
    return null;
  }

  /** Whether this is one of clang's OpenMP routines whose names say nothing of their parents. */
  static boolean isNamelessBody(String symbol) {
    return symbol.startsWith(".omp");
  }

  /** Whether only the code that uses it tells whose it is. */
  static boolean tellsNoParent(String symbol) {
    return isNamelessBody(symbol) || symbol.startsWith("OUTLINED_FUNCTION_");
  }

  static boolean hasEntries(String symbol) {
    return symbol.startsWith("master.") && ENTRY_BODY.matcher(symbol).find();
  }

  /** Whether a compiler made the symbol up, so that no programmer declared it as an alias. */
  static boolean isMangled(String symbol) {
    return symbol.startsWith("_Z")
        || symbol.startsWith("_R")
        || symbol.startsWith("_Q")
        || symbol.contains("_MOD_");
  }

  /** The symbol of the routine that a clone, an OpenMP body or a nested routine's copy is of. */
  static String original(String symbol) {
    String parent = outlinedFrom(symbol);
    String name = parent == null ? symbol : parent;
    if (name.startsWith("_ZGV")) {
      Matcher variant = VECTOR_VARIANT.matcher(name);
      name = variant.matches() ? variant.group(1) : name;
    }
    if (name.indexOf('.') < 0) {
      return name;
    }
    name = ENTRY_BODY.matcher(name).replaceFirst("");
    Matcher clone = CLONE.matcher(name);
    name = clone.find() ? name.substring(0, clone.start()) : name;
    Matcher numbered = NUMBERED.matcher(name);
    return numbered.matches() ? numbered.group(1) : name;
  }

  /** The routine of a symbol of C++ or Rust; null for any other, and if it cannot be read. */
  static @Nullable Routine demangled(String symbol) {
    if (!symbol.startsWith("_Z")) {
      return symbol.startsWith("_R") ? RustV0.read(symbol) : null;
    }
    Routine rust = symbol.contains("17h") ? RustLegacy.read(symbol) : null;
    String text = rust == null ? Demangler.demangle(original(symbol)) : null;
    return text == null ? rust : CppDeclaration.parse(text);
  }

  Routine of(String symbol) {
    Routine demangled = demangled(symbol);
    if (demangled != null) {
      return demangled;
    }
    String name = original(symbol);
    if (name.startsWith("_Z")) {
      // Its own name can be read without the rest, and the symbol keeps instances apart.
      return new Routine(MangledName.read(name), name, "");
    }
    Matcher matcher = GNU_MODULE.matcher(name);
    if (matcher.matches()) {
      return within(matcher.group(1).replace(".", "::") + "::", matcher.group(2));
    }
    if (matcher.usePattern(FLANG).matches()) {
      String hosts =
          matcher.group(1).replaceAll("[MSF]([a-z0-9_]+)", "$1::").replaceAll("[MSF]", "");
      return within(hosts, matcher.group(2));
    }
    // C names can look like these too.
    if (matcher.usePattern(INTEL_MODULE).matches() && isFortran()) {
      return within(matcher.group(1) + "::", matcher.group(2));
    }
    if (matcher.usePattern(EXTERNAL).matches() && isFortran()) {
      // With -fsecond-underscore, a name that holds an underscore gets two.
      boolean second = name.endsWith("__") && name.indexOf('_') < name.length() - 2;
      return Routine.plain(name.substring(0, name.length() - (second ? 2 : 1)));
    }
    return Routine.plain(name);
  }

  private static Routine within(String hosts, String name) {
    return new Routine(name, hosts + name, "");
  }

  boolean isFortran() {
    if (fortran == null) {
      fortran = false; // Stands if the test fails on a damaged table.
      fortran = fortranTest.getAsBoolean();
    }
    return fortran;
  }
}
