package jcollect.readers.binary.symbols;

import static jcollect.readers.binary.dwarf.Dw.DW_AT_abstract_origin;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_external;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_inlined_subroutine;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_module;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_namespace;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_subprogram;

import java.util.HashMap;
import java.util.Map;
import jcollect.readers.binary.dwarf.DebugInfo;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Language;
import jcollect.readers.binary.dwarf.Unit;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.SymbolTable;
import org.jspecify.annotations.Nullable;

/**
 * Names routines from their debug entries. The name depends only on what all instances of a routine
 * share, never on one's symbol, so that inlined, cloned and out-of-line code adds up in a report.
 */
final class DwarfNames {
  private static final int MAX_CACHED = 1 << 16;
  private static final int MAX_NESTING = 32;

  private final SymbolTable symbols;
  private final SymbolNames symbolNames;
  private final ClangBodies clangBodies;
  private final Map<Die, Routine> byEntry = new HashMap<>();

  /** Each unit repeats the routines of its headers; this saves demangling and storing them anew. */
  private final Map<String, Routine> byLinkageName = new HashMap<>();

  private int nesting;

  DwarfNames(ElfFile binary, DebugInfo debugInfo, SymbolTable symbols, SymbolNames symbolNames) {
    this.symbols = symbols;
    this.symbolNames = symbolNames;
    clangBodies = new ClangBodies(binary, debugInfo);
  }

  /** The routine of a subprogram or an inlined call. */
  Routine of(Die scope) {
    return of(scope, scope.unit().language());
  }

  /** Whether an inlined call is only the inner part of an OpenMP body that clang split in two. */
  static boolean isInlinedBody(Die scope) {
    if (scope.tag() != DW_TAG_inlined_subroutine) {
      return false;
    }
    String name = Origins.of(scope).name();
    return SymbolNames.isNamelessBody(name) || name.contains(".omp_outlined");
  }

  private Routine of(Die scope, Language language) {
    Die origin =
        scope.tag() == DW_TAG_inlined_subroutine ? scope.reference(DW_AT_abstract_origin) : scope;
    if (origin == null) {
      return Routine.UNKNOWN;
    }
    Routine routine = byEntry.get(origin);
    if (routine == null) {
      if (nesting == MAX_NESTING) {
        throw new Malformed("routines are nested more than " + MAX_NESTING + " deep");
      }
      if (byEntry.size() >= MAX_CACHED) {
        byEntry.clear();
        byLinkageName.clear();
      }
      nesting++;
      try {
        routine = describe(origin, language);
      } finally {
        nesting--;
      }
      byEntry.put(origin, routine);
    }
    return routine;
  }

  private Routine describe(Die entry, Language languageOfUse) {
    Origins origins = Origins.of(entry);
    // Link-time optimisation mixes languages in a unit; dwz's shared units state none.
    Language declared = origins.declaration().unit().language();
    Language language = declared == Language.UNKNOWN ? languageOfUse : declared;
    String symbol = origins.symbol();
    if (symbol.isEmpty()) {
      return Routine.UNKNOWN;
    }
    if (SymbolNames.isNamelessBody(symbol)) {
      Routine parent = clangBodies.parentOf(entry, this::of);
      return parent != null ? parent : Routine.plain(symbol).in(origins.file());
    }
    String parentSymbol = SymbolNames.outlinedFrom(symbol);
    if (parentSymbol != null) {
      Die parent = outlinedFrom(origins.declaration(), parentSymbol);
      return parent != null ? of(parent, language) : symbolNames.of(symbol).in(origins.file());
    }
    return name(origins, language).in(definingFile(origins));
  }

  private Routine name(Origins origins, Language language) {
    String linkageName = origins.symbol();
    Routine demangled =
        SymbolNames.isMangled(linkageName) ? demangle(linkageName) : Routine.UNKNOWN;
    if (!demangled.name().isEmpty()) {
      return demangled;
    }
    String name = origins.name();
    if (name.isEmpty()) {
      return symbolNames.of(linkageName);
    }
    if (language == Language.FORTRAN) {
      return fortran(origins);
    }
    if (language == Language.CPP && !hasCLinkage(origins)) {
      return new CppSpelling(outer -> of(outer, language)).routine(origins);
    }
    return Routine.plain(symbols.publicName(SymbolNames.original(name)));
  }

  private Routine demangle(String linkageName) {
    return byLinkageName.computeIfAbsent(
        linkageName,
        name -> {
          Routine routine = SymbolNames.demangled(name);
          return routine == null ? Routine.UNKNOWN : routine;
        });
  }

  private Routine fortran(Origins origins) {
    String name = SymbolNames.original(origins.name());
    Die host = origins.declaration().parent();
    if (host != null && host.tag() == DW_TAG_subprogram) {
      return new Routine(name, of(host, Language.FORTRAN).fullName() + "::" + name, "");
    }
    if (host != null && host.tag() == DW_TAG_module) {
      return new Routine(name, Origins.of(host).name().replace(".", "::") + "::" + name, "");
    }
    // With -g1 there are no entries for modules, but the symbol still names them.
    Routine bySymbol = symbolNames.of(origins.symbol());
    return bySymbol.name().equals(name) ? bySymbol : Routine.plain(name);
  }

  private static boolean hasCLinkage(Origins origins) {
    String name = origins.name();
    if (name.startsWith("_GLOBAL__")) {
      return true;
    }
    Die scope = origins.declaration().parent();
    return origins.with(DW_AT_external).number(DW_AT_external) != 0
        && !origins.linkageName().startsWith("_Z")
        && name.indexOf('<') < 0
        && (scope == null || scope.tag() == DW_TAG_namespace);
  }

  /** GCC gives lambdas and implicit members no file, but their classes have one. */
  private static String definingFile(Origins origins) {
    String file = origins.file();
    Die scope = file.isEmpty() ? origins.declaration().parent() : null;
    return scope == null || scope.tag() == DW_TAG_namespace ? file : Origins.of(scope).file();
  }

  /** GCC nests a body in its parent's entry; others leave it to be found by name. */
  private static @Nullable Die outlinedFrom(Die body, String parentSymbol) {
    Die around = body.parent();
    if (around != null && around.tag() == DW_TAG_subprogram) {
      return around;
    }
    Unit unit = body.unit();
    Die found = null;
    for (Die candidate : unit.subprograms()) {
      // A definition follows its declaration, and knows the defining file.
      if (Origins.of(candidate).symbol().equals(parentSymbol)) {
        found = candidate;
      }
    }
    return found;
  }
}
