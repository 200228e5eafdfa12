package jcollect.readers.binary.symbols;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.RoutineName;
import jcollect.readers.binary.dwarf.DebugInfo;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Language;
import jcollect.readers.binary.dwarf.Position;
import jcollect.readers.binary.dwarf.Unit;
import jcollect.readers.binary.elf.CodeSymbol;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.SymbolTable;
import org.jspecify.annotations.Nullable;

/** Settles the name under which a symbol's code is shown, and gathers the others that find it. */
final class SourceRoutines {
  private final ElfFile binary;
  private final DebugInfo debugInfo;
  private final DwarfNames dwarfNames;
  private final Function<String, Routine> naming;
  private final CodeMap map;
  private final Owners owners;
  private final boolean hasAllSymbols;
  private final VanishedTwins twins = new VanishedTwins();
  private final LongObjectHashMap<Owned> byStart = new LongObjectHashMap<>();
  private final Set<String> knownAliases = new HashSet<>();
  private final List<RoutineAlias> newAliases = new ArrayList<>();

  /**
   * A symbol's routines, as one.
   *
   * @param folded whether the code of several was made one, so that its lines are those of just one
   */
  record Owned(Routine routine, boolean folded) {}

  SourceRoutines(
      ElfFile binary,
      SymbolTable table,
      CodeMap map,
      boolean hasAllSymbols,
      DebugInfo debugInfo,
      DwarfNames dwarfNames,
      Function<String, Routine> naming) {
    this.binary = binary;
    this.map = map;
    this.hasAllSymbols = hasAllSymbols;
    this.debugInfo = debugInfo;
    this.dwarfNames = dwarfNames;
    this.naming = naming;
    owners = new Owners(binary, table, map, naming, this::mayBeFolded);
  }

  /** Takes the subprogram at some address in the symbol, if there is one. */
  Owned of(CodeSymbol symbol, @Nullable Die scope) {
    Owned known = byStart.get(2 * symbol.start() + (scope == null ? 0 : 1));
    if (known == null) {
      known = settle(symbol, scope);
      byStart.put(2 * symbol.start() + (scope == null ? 0 : 1), known);
    }
    return known;
  }

  private Owned settle(CodeSymbol symbol, @Nullable Die scope) {
    String name = symbol.name();
    List<Routine> all = new ArrayList<>(owners.of(symbol));
    Routine described = scope == null ? Routine.UNKNOWN : dwarfNames.of(scope);
    Routine routine = Routine.sharedBy(all).in(described.file());
    boolean isPiece = SymbolNames.tellsNoParent(name);
    boolean folded = RoutineName.isShared(routine.fullName()) && !isPiece;
    if (scope != null && !folded && isBetter(described, scope, name)) {
      routine = described;
      List<Routine> alike = new ArrayList<>(List.of(described));
      for (Die twin : twinsWithoutSymbols(symbol, scope)) {
        alike.add(dwarfNames.of(twin));
      }
      if (alike.size() > 1) {
        routine = Routine.sharedBy(alike);
        folded = !routine.fullName().equals(described.fullName());
        all.addAll(alike);
      }
    }
    all.add(described);
    for (Routine each : all) {
      addAlias(each.fullName(), routine);
    }
    List<CodeSymbol.Name> names = new ArrayList<>(symbol.names());
    names.addAll(map.indirectNamesOf(symbol.start()));
    if (SymbolNames.hasEntries(name)) {
      for (CodeSymbol entry : owners.users(symbol)) {
        names.addAll(entry.names());
      }
    }
    for (CodeSymbol.Name each : names) {
      addAlias(each.text(), routine);
      addAlias(SymbolNames.original(each.text()), routine);
      addAlias(naming.apply(each.text()).fullName(), routine);
    }
    return new Owned(routine, folded);
  }

  private List<Die> twinsWithoutSymbols(CodeSymbol symbol, Die scope) {
    // The gold linker drops a folded routine's local symbol, and points its entry at the kept code.
    // Weak symbols are passed over: each of many units may describe such an inline routine.
    List<Die> found = new ArrayList<>();
    if (binary.has(".note.gnu.gold-version") && !symbol.names().get(0).secondary()) {
      found.addAll(debugInfo.subprogramsAt(symbol.start()));
    }
    if (!SymbolNames.original(symbol.name()).equals(symbol.name())) {
      found.addAll(twins.of(scope));
    }
    return found;
  }

  /** An assembler describes every alias of a routine, and with -g1 C++ names lose their scopes. */
  private static boolean isBetter(Routine described, Die scope, String symbol) {
    return !described.name().isEmpty()
        && !SymbolNames.tellsNoParent(described.name())
        && scope.unit().language() != Language.ASSEMBLY
        && !(symbol.startsWith("_Z") && !scope.unit().describesTypes());
  }

  /** Debug information describes a source's own forwarding routine, but not a folded one's jump. */
  private boolean mayBeFolded(CodeSymbol jump, CodeSymbol target) {
    Unit unit = debugInfo.unitAt(target.start());
    if (unit == null) {
      return hasAllSymbols && isAllGccs() && debugInfo.unitAt(jump.start()) == null;
    }
    List<Position> chain = debugInfo.at(jump.start());
    return unit.language() != Language.ASSEMBLY
        && (chain.isEmpty() || chain.get(0).scope() == null);
  }

  /** LLVM leaves no such jumps. */
  private boolean isAllGccs() {
    for (Cursor in = binary.read(".comment"); in.hasMore(); ) {
      String tool = in.string();
      if (tool.contains("clang") || tool.contains("rustc")) {
        return false;
      }
    }
    return true;
  }

  void addAlias(String alias, Routine routine) {
    if (!alias.isEmpty()
        && !alias.equals(routine.fullName())
        && !alias.equals(routine.name())
        && knownAliases.add(alias + "\0" + routine.fullName())) {
      newAliases.add(new RoutineAlias(alias, routine.fullName()));
    }
  }

  List<RoutineAlias> takeNewAliases() {
    List<RoutineAlias> taken = List.copyOf(newAliases);
    newAliases.clear();
    return taken;
  }
}
