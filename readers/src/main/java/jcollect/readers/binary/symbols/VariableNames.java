package jcollect.readers.binary.symbols;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a linker symbol tells of a variable's name in the source. */
public final class VariableNames {
  /** gfortran's, Intel's and flang's module variables; then any compiler's saved locals. */
  private static final Pattern SCOPED =
      Pattern.compile(
          "__[a-z][a-z0-9_.]*_MOD_(\\w+)|_Q(?:[MSF][a-z0-9_]*+)*+E([a-z]\\w*)|[A-Za-z_]\\w*\\.([A-Za-z_]\\w*)");

  private static final Pattern INTEL_MODULE =
      Pattern.compile("[a-z][a-z0-9_]*?_mp_([a-z][a-z0-9_]*)_");

  private VariableNames() {}

  /** A common block is named as Fortran names it, between slashes. */
  public static String of(String symbol, Binary binary) {
    String name = SymbolNames.original(symbol.replaceFirst("@.*", ""));
    String demangled = Demangler.demangle(name);
    if (demangled != null) {
      return demangled.replace("(anonymous namespace)::", "").replaceFirst(".*\\)( const)?::", "");
    }
    Matcher scoped = SCOPED.matcher(name);
    if (scoped.matches()) {
      return scoped.replaceFirst("$1$2$3");
    }
    if (name.equals("__BLNK__")) {
      return "//";
    }
    if (name.equals(symbol) && name.matches("[a-z][a-z0-9_]*_") && binary.hasFortran()) {
      Matcher intel = INTEL_MODULE.matcher(name);
      return intel.matches() ? intel.group(1) : "/" + name.substring(0, name.length() - 1) + "/";
    }
    return name;
  }
}
